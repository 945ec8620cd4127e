"""The terms that an explanation adds to its question, and how much `novel` gives for each.

`python -m ecqa.scoring.novel_terms DATA` counts them anew in a data folder's train split.
"""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from ecqa.data.matching import free_flow_rows, match_tuples
from ecqa.data.stems import stem
from ecqa.data.terms import term_of
from ecqa.data.text import split_at_full_stops
from ecqa.scoring.rows import Question, questions_of

COUNTS_FILE = Path(__file__).with_name("novel_terms.tsv")
# A term that the explanations of this many questions add, 1% of train, can be guessed blindly.
_GUESSABLE_QUESTIONS = 76

# Words that explanations of any question use, and that state no fact by themselves.
_GENERIC_WORDS = """
    answer choice option question sentence scenario situation context case given mentioned said
    correct incorrect right wrong true false valid invalid suit suitable fit appropriate
    relevant irrelevant relate related unrelated relation relationship vague weird absurd illogical
    logical baseless sense necessarily necessary possible likely unlikely
    usually generally typically normally commonly mainly especially just actually really
    place person people thing type kind way lot area activity action state
    mean means meaning refer refers use make come need require cause result lead happen
    like unlike tend reason want good best
    cant dont doesnt didnt isnt arent wasnt wont wouldnt couldnt shouldnt
"""


def _terms(text: str) -> list[str]:
    # "isn't" and "isnt" are one word, and a full stop parts two sentences even without a space.
    words = " ".join(split_at_full_stops(text)).replace("n't", "nt").split()
    return list(filter(None, map(term_of, words)))


_GENERIC = set(_terms(_GENERIC_WORDS))


def stems_of(text: str) -> set[str]:
    return set(map(stem, _terms(text)))


def given_stems(question: Question) -> set[str]:
    return stems_of(" ".join([question.text, *question.choices.values()]))


def added_terms(text: str, given: Collection[str]) -> list[str]:
    """The stem of each term of a cleaned text that is neither generic nor given, with repeats."""
    stems = (stem(term) for term in _terms(text) if term not in _GENERIC)
    return [term for term in stems if term not in given]


def weight(term: str) -> float:
    return max(0.0, math.log(_GUESSABLE_QUESTIONS / (_stored_counts().get(term, 0) + 1)))


@cache
def _stored_counts() -> dict[str, int]:
    lines = (line.split("\t") for line in COUNTS_FILE.read_text("utf-8").splitlines())
    return {term: int(count) for count, terms in lines for term in terms.split(" ")}


def counts_in(folder: Path) -> str:
    """Lines of a number, and the terms that the explanations of that many train questions add."""
    from ecqa.data.questions import read_questions

    train = read_questions(folder, "corrected")[0].filter(split="train")
    tuples = match_tuples(train, "corrected")
    properties = tuples.explode("references").drop_nulls().select("id", "references").rows()
    paragraphs = free_flow_rows(train, "corrected").select("id", "reference").rows()
    given = {id_: given_stems(question) for id_, question in questions_of(tuples).items()}
    added = {
        (id_, t) for id_, text in properties + paragraphs for t in added_terms(text, given[id_])
    }
    return _lines(Counter(term for _, term in added).items())


def _lines(counts: Iterable[tuple[str, int]]) -> str:
    terms = defaultdict(list)
    for term, count in sorted(counts):
        terms[count].append(term)
    return "".join(f"{n}\t{' '.join(terms[n])}\n" for n in sorted(terms, reverse=True))


if __name__ == "__main__":
    COUNTS_FILE.write_text(counts_in(Path(sys.argv[1])), "utf-8")
