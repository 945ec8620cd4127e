"""What `accept` judges: one property or sentence, said of one choice."""

from collections.abc import Iterator
from dataclasses import dataclass

from ecqa.data.stems import stem
from ecqa.data.text import split_at_full_stops
from ecqa.scoring.novel_terms import stems_of
from ecqa.scoring.rows import Question, Row, Texts
from ecqa.scoring.similarity import Pair


@dataclass(frozen=True)
class Claim:
    text: str
    question: str
    # The choices that it speaks of. It is judged as said of the first.
    subjects: Texts
    # Whether that is the right choice. If not, the claim is a refutation.
    justifies: bool
    choices: Texts
    # What the references say of its subjects.
    references: Texts

    @property
    def after_question(self) -> Pair:
        if not self.question:
            return self.after_references
        verdict = "" if self.justifies else "not "
        return f"{self.question}? {verdict}{self.subjects[0]}.", f"{self.text}."

    @property
    def after_references(self) -> Pair:
        return " ".join(f"{reference}." for reference in self.references), f"{self.text}."


def claims_in(row: Row, run: Texts, free_flow: bool) -> list[Claim]:
    """Where the question is unknown, the references alone say what the row is about."""
    question = row.question or Question("", {}, ())
    choices = tuple(question.choices.values())
    if not free_flow:
        choice = question.choices.get(row.choice or "", row.choice or "")
        justifies = row.correct is not False
        return [Claim(t, question.text, (choice,), justifies, choices, row.references) for t in run]

    gold = [pair for text in row.references for pair in _sentences(text, question)]
    claims = []
    for sentence, subjects in (pair for text in run for pair in _sentences(text, question)):
        # There may be none. Beside sentences about other things, true ones seem contradicted.
        references = tuple(text for text, about in gold if set(about) & set(subjects))
        justifies = subjects[0] not in question.wrong_choices
        claims.append(Claim(sentence, question.text, subjects, justifies, choices, references))
    return claims


def _sentences(paragraph: str, question: Question) -> Iterator[tuple[str, Texts]]:
    """Each with its subjects. One that names no choice goes on with those before, or the answer."""
    subjects: Texts = (next((question.choices[label] for label in question.right_labels), ""),)
    for sentence in filter(None, map(str.strip, split_at_full_stops(paragraph))):
        subjects = _named(sentence, question) or subjects
        yield sentence, subjects


def _named(sentence: str, question: Question) -> Texts:
    """In the order of their first words, and only those that are named most surely.

    A whole name is surer than one that the question itself holds, or than half of a name.
    """
    words = [_keys(word) for word in sentence.split()]
    found, asked = set().union(*words), stems_of(question.text)
    keys = {choice: own for choice in question.choices.values() if (own := _keys(choice))}

    def is_whole(own: set[str]) -> bool:
        # "Jewelry store" does not name "store".
        return own <= found and not any(own < other <= found for other in keys.values())

    def is_half(own: set[str]) -> bool:
        telling = (own & found).difference(asked, *(k for k in keys.values() if k != own))
        return bool(telling) and 2 * len(own & found) >= len(own)

    def place(choice: str) -> tuple[int, str]:
        return next(index for index, word in enumerate(words) if word & keys[choice]), choice

    whole = [choice for choice, own in keys.items() if is_whole(own)]
    halves = [choice for choice, own in keys.items() if is_half(own)]
    return tuple(sorted([c for c in whole if not keys[c] <= asked] or halves or whole, key=place))


def _keys(text: str) -> set[str]:
    """A choice such as "everywhere" is made of stop words."""
    return stems_of(text) or set(map(stem, text.split()))
