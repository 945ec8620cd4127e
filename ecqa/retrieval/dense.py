"""Exact search by cosine, holding one block of queries by one block of the corpus at a time."""

from collections.abc import Iterable

import numpy as np

from ecqa.progress import track
from ecqa.retrieval.ranking import Top, stacked, top_of
from ecqa.retrieval.vectors import Matrix

_QUERY_BLOCK = 512


def search(queries: Matrix, corpus_blocks: Iterable[Matrix], depth: int) -> Top:
    """All vectors have unit length."""
    best = Top(np.empty((len(queries), 0), np.int64), np.empty((len(queries), 0), np.float32))
    first_row = 0
    for block in corpus_blocks:
        starts = track(range(0, len(queries), _QUERY_BLOCK), "dense search")
        found = stacked([top_of(queries[at : at + _QUERY_BLOCK] @ block.T, depth) for at in starts])
        rows = np.hstack([best.rows, found.rows + first_row])
        merged = top_of(np.hstack([best.scores, found.scores]), depth)
        best = Top(np.take_along_axis(rows, merged.rows, axis=1), merged.scores)
        first_row += len(block)
    return best
