"""AIR (Yadav et al., 2020): pick candidates until the query's terms are covered."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ecqa.data.terms import terms_of
from ecqa.retrieval.vectors import Matrix


class Air:
    def __init__(
        self,
        corpus: Collection[str],
        vectors: Mapping[str, Matrix],
        coverage: float,
        max_picks: int,
    ) -> None:
        self._frequency = Counter(term for text in corpus for term in terms_of(text))
        self._corpus_size = len(corpus)
        self._vectors = vectors
        self._no_vector = np.zeros_like(next(iter(vectors.values())))
        self._coverage, self._max_picks = coverage, max_picks

    def select(self, query: str, candidates: Sequence[str]) -> list[str]:
        """The first pick always stands; a later one only if it covers a new term.

        Ties go to the candidate that the ranker put first.
        """
        candidates = list(dict.fromkeys(candidates))
        candidate_terms = [terms_of(text) for text in candidates]
        query_terms = terms_of(query)
        uncovered = asked = query_terms
        picks: list[int] = []
        while len(picks) < min(self._max_picks, len(candidates)):
            alignments = self._alignments(asked, candidate_terms)
            scores = (np.array([self._weight(term) for term in asked])[:, None] * alignments).sum(0)
            scores[picks] = -np.inf
            best = int(scores.argmax())
            cosines = dict(zip(asked, alignments[:, best], strict=True))
            remaining = [term for term in uncovered if cosines[term] < self._coverage]
            covers_nothing = remaining == uncovered
            if not (picks and covers_nothing):
                picks.append(best)
            if covers_nothing or not remaining:
                break
            uncovered = asked = remaining
            if len(uncovered) <= 1:
                asked = uncovered + [t for t in candidate_terms[best] if t not in query_terms]
        return [candidates[pick] for pick in picks]

    def _weight(self, term: str) -> float:
        frequency = self._frequency[term]
        return math.log10((self._corpus_size - frequency + 0.5) / (frequency + 0.5))

    def _alignments(
        self, asked: Sequence[str], candidates: Sequence[Sequence[str]]
    ) -> NDArray[np.float32]:
        """For each asked term and candidate, the best cosine with any of the candidate's terms."""
        # A candidate without terms gets the empty one, which aligns with nothing.
        filled = [terms or [""] for terms in candidates]
        column_of: dict[str, int] = {}
        columns = [column_of.setdefault(t, len(column_of)) for terms in filled for t in terms]
        cosines = self._matrix(asked) @ self._matrix(list(column_of)).T
        for row, term in enumerate(asked):
            if term in column_of:
                cosines[row, column_of[term]] = 1
        starts = np.cumsum([0, *map(len, filled[:-1])])
        return np.asarray(np.maximum.reduceat(cosines[:, columns], starts, axis=1))

    def _matrix(self, terms: Sequence[str]) -> Matrix:
        rows = [self._vectors.get(term, self._no_vector) for term in terms]
        return np.array(rows, np.float32).reshape(len(terms), len(self._no_vector))
