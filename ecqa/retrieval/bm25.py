"""Okapi BM25 as a sparse matrix product, with the scores of rank_bm25's BM25Okapi."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ecqa.progress import track
from ecqa.retrieval.ranking import Top, stacked, top_of

_K1, _B, _EPSILON = 1.5, 0.75, 0.25
_BLOCK_CELLS = 1_000_000


class BM25:
    def __init__(self, corpus: Iterable[str]) -> None:
        self._terms: dict[str, int] = {}
        counts = self._count(
            [self._terms.setdefault(word, len(self._terms)) for word in text.split(" ")]
            for text in corpus
        )
        lengths = counts.sum(axis=1)
        frequencies = np.bincount(counts.indices)
        idf = np.log(len(lengths) - frequencies + 0.5) - np.log(frequencies + 0.5)
        idf[idf < 0] = _EPSILON * idf.mean()
        damping = np.repeat(_K1 * (1 - _B + _B * lengths / lengths.mean()), np.diff(counts.indptr))
        counts.data = idf[counts.indices] * counts.data * (_K1 + 1) / (counts.data + damping)
        self._weights = counts.T.tocsr()

    def scores(self, queries: Sequence[str]) -> NDArray[np.float64]:
        counts = self._count(
            [self._terms[word] for word in query.split(" ") if word in self._terms]
            for query in queries
        )
        return np.asarray((counts @ self._weights).toarray())

    def rank(self, queries: Sequence[str], depth: int) -> Top:
        size = max(1, _BLOCK_CELLS // self._weights.shape[1])
        starts = track(range(0, len(queries), size), "BM25")
        return stacked([top_of(self.scores(queries[at : at + size]), depth) for at in starts])

    def _count(self, texts: Iterable[list[int]]) -> sparse.csr_array:
        terms: list[int] = []
        starts = [0]
        for text in texts:
            terms += text
            starts.append(len(terms))
        shape = len(starts) - 1, len(self._terms)
        counts = sparse.csr_array((np.ones(len(terms)), terms, starts), shape)
        counts.sum_duplicates()
        return counts
