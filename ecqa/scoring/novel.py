"""`novel`: F1 between what a prediction and its reference each add to the question and choices.

Any change to a score here needs a new version in the signature.
"""

from collections.abc import Iterable
from statistics import fmean

from ecqa.data.matching import stem
from ecqa.data.terms import terms_of
from ecqa.scoring.matching import f1
from ecqa.scoring.rows import Row, RowScore, System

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


def _terms(texts: Iterable[str]) -> set[str]:
    # "isn't" and "isnt" are one word, and a full stop parts two sentences even without a space.
    words = " ".join(texts).replace(".", " ").replace("n't", "nt")
    return set(terms_of(words))


_GENERIC = _terms([_GENERIC_WORDS])


def added_terms(texts: Iterable[str], given: Iterable[str]) -> set[str]:
    """The terms of cleaned texts that are neither generic nor a form of a given word."""
    given_stems = set(map(stem, _terms(given)))
    return {stem(term) for term in _terms(texts) - _GENERIC} - given_stems


class Novel:
    def signature(self, system: System) -> str:
        return f"novel|version:1|protocol:{system.protocol}"

    def score(self, system: System) -> list[RowScore | None]:
        return [_score_row(row) for row in system.rows]


def _score_row(row: Row) -> RowScore | None:
    """Undefined where the question is unknown, or the reference itself adds nothing."""
    if row.question is None:
        return None
    given = [row.question.text, *row.question.choices.values()]
    if not (wanted := added_terms(row.references, given)):
        return None
    runs = [added_terms(run, given) for run in row.runs]
    value = fmean(f1(len(added & wanted), len(added), len(wanted)) for added in runs)
    return RowScore(value, [sorted(added & wanted) for added in runs])
