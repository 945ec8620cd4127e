"""Definitions of a choice, found among clauses by their text alone."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ecqa.data.negation import is_negated
from ecqa.data.stems import stem
from ecqa.data.terms import terms_of

_DEFINING = re.compile(r"((?:\S+ ){1,6}?)(?:is|are|means?|refers?) (.+)")
# These tie a clause to the question that it was written for.
_ARGUING = re.compile(
    r"\b(?:options?|answer|question|irrelevant|here|but|also|too|so|hence|therefore|whereas)\b"
)
_ARTICLES = {"a", "an", "the"}


@dataclass(frozen=True)
class Definition:
    text: str
    # From 0 to 1: how far the choice's other definitions say the same.
    support: float


def is_definition(clause: str) -> bool:
    return bool(_DEFINING.match(clause)) and not is_negated(clause) and not _ARGUING.search(clause)


class Definitions:
    def __init__(self, clauses: Iterable[str]) -> None:
        """A repeated clause supports itself."""
        self._by_subject: dict[tuple[str, ...], list[tuple[str, list[str]]]] = defaultdict(list)
        self._counts, self._total = Counter[str](), 0
        for text in sorted(clauses):
            if (parts := _DEFINING.match(text)) and (terms := terms_of(parts[2])):
                self._by_subject[_subject(parts[1])].append((text, terms))
                self._counts.update(terms)
                self._total += 1

    def best(self, choice: str, min_support: float = 0) -> Definition | None:
        """The definition whose terms, weighted by rarity, have the best F1 with the others'."""
        if not (found := self._by_subject.get(_subject(choice))):
            return None
        uses = Counter(term for _, terms in found for term in terms)
        weight = {term: math.log((self._total + 1) / self._counts[term]) for term in uses}
        mean_weight = sum(weight[term] * times for term, times in uses.items()) / len(found)

        def support(terms: list[str]) -> float:
            shared = sum(weight[term] * (uses[term] - 1) for term in terms) / len(found)
            return 2 * shared / (sum(weight[term] for term in terms) + mean_weight)

        best = max((Definition(t, support(terms)) for t, terms in found), key=lambda d: d.support)
        return best if best.support >= min_support else None


def _subject(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in text.split() if word not in _ARTICLES)
