"""Okapi BM25 as matrix products, with the scores of rank_bm25's BM25Okapi."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ecqa.progress import track
from ecqa.retrieval.ranking import ScoredBlock, Scores, Top, top_of

_K1, _B, _EPSILON = 1.5, 0.75, 0.25
# A few words are in most texts and queries, and for them a dense product is the faster.
_DENSE_TERMS = 32
_BLOCK_TEXTS, _TILE_QUERIES = 8_192, 256
# Sums of multiples of this are exact, so that equal scores tie whatever the order of adding.
_GRAIN = 2.0**-40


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
        weights = idf[counts.indices] * counts.data * (_K1 + 1) / (counts.data + damping)
        counts.data = np.round(weights / _GRAIN) * _GRAIN
        self._weights = counts
        self._frequencies = frequencies

    def scores(self, queries: Sequence[str], rows: NDArray[np.int64]) -> Scores:
        """A row for each of some texts, and a column for each query."""
        found: Scores = (self._weights[rows] @ self._count_known(queries).T).toarray()
        return found

    def rank(self, queries: Sequence[str], depth: int) -> Top:
        counts = self._count_known(queries)
        asked, times = np.unique(counts.indices, return_counts=True)
        by_cost = asked[np.argsort(-times * self._frequencies[asked])]
        common, rare = by_cost[:_DENSE_TERMS], by_cost[_DENSE_TERMS:]
        common_counts, rare_counts = counts[:, common].toarray(), counts[:, rare]

        def scored(start: int) -> ScoredBlock:
            block = self._weights[start : start + _BLOCK_TEXTS]
            common_weights, rare_weights = block[:, common].toarray().T, block[:, rare].T.tocsr()

            def scores(tile: slice) -> Scores:
                total: Scores = common_counts[tile] @ common_weights
                found = (rare_counts[tile] @ rare_weights).tocoo()
                total.ravel()[found.row * total.shape[1] + found.col] += found.data
                return total

            return block.shape[0], scores

        starts = track(range(0, self._weights.shape[0], _BLOCK_TEXTS), "BM25")
        return top_of(map(scored, starts), len(queries), depth, _TILE_QUERIES)

    def _count_known(self, queries: Sequence[str]) -> sparse.csr_array:
        return self._count(
            [self._terms[word] for word in query.split(" ") if word in self._terms]
            for query in queries
        )

    def _count(self, texts: Iterable[list[int]]) -> sparse.csr_array:
        terms, starts = array("i"), array("i", [0])
        for text in texts:
            terms.extend(text)
            starts.append(len(terms))
        shape = len(starts) - 1, len(self._terms)
        counts = sparse.csr_array((np.ones(len(terms)), np.array(terms), np.array(starts)), shape)
        counts.sum_duplicates()
        return counts
