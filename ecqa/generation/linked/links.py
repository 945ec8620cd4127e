"""A link is one sentence that ties a choice to the question, or denies that they go together."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ecqa.data.negation import is_negated
from ecqa.data.terms import terms_of
from ecqa.data.text import clean, fold
from ecqa.data.tuples import right_choices

BEST_FIT = 2


@dataclass(frozen=True)
class Claim:
    """That a choice is right, or that it is wrong."""

    id: str
    label: str
    # With its punctuation, which helps a pretrained model.
    question: str
    choice: str
    correct: bool

    def fit(self, link: str) -> int:
        """One point for naming the choice, and one for a negation just if the choice is wrong."""
        wanted = self._choice_terms or set(self.choice.split())
        names = 2 * len(wanted & {*terms_of(link), *link.split()}) > len(wanted)
        # A negation may be the question's or the choice's own, and then tells nothing.
        unclear = is_negated(f"{self.question} {self.choice}") and is_negated(link)
        return names + (unclear or is_negated(link) != self.correct)

    def overlap(self, link: str) -> float:
        """The share of the question's terms that the link holds."""
        held = self._question_terms.intersection(terms_of(link))
        return len(held) / max(1, len(self._question_terms))

    def rank(self, link: str) -> tuple[int, float]:
        """A better link has a higher one."""
        return self.fit(link), self.overlap(link)

    @cached_property
    def _choice_terms(self) -> set[str]:
        return set(terms_of(self.choice))

    @cached_property
    def _question_terms(self) -> set[str]:
        return set(terms_of(clean(self.question))) - self._choice_terms


def claims_of(questions: pl.DataFrame) -> list[Claim]:
    claims = []
    for row in questions.iter_rows(named=True):
        marked = zip(row["labels"], row["choices"], right_choices(row), strict=True)
        claims += [
            Claim(row["id"], label, fold(row["question"]), clean(choice), correct)
            for label, choice, correct in marked
        ]
    return claims
