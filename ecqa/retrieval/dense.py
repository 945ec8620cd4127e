"""Exact search by cosine, holding one block of the corpus at a time."""

from collections.abc import Iterable

from ecqa.retrieval.ranking import ScoredBlock, Top, top_of
from ecqa.retrieval.vectors import Matrix

_TILE_QUERIES = 512


def search(queries: Matrix, corpus_blocks: Iterable[Matrix], depth: int) -> Top:
    """All vectors have unit length."""

    def scored(block: Matrix) -> ScoredBlock:
        return len(block), lambda tile: queries[tile] @ block.T

    return top_of(map(scored, corpus_blocks), len(queries), depth, _TILE_QUERIES)
