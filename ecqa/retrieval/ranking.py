"""The top of a ranking, found a tile of scores at a time, and its table."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from threadpoolctl import threadpool_info, threadpool_limits

Scores = NDArray[np.floating]
# The number of texts in a block of the corpus, and their scores for a slice of the queries.
ScoredBlock = tuple[int, Callable[[slice], Scores]]


@dataclass(frozen=True)
class Top:
    """For each query, the best rows of the corpus and their scores, best first."""

    rows: NDArray[np.int64]
    scores: NDArray[np.float64]


def top_of(blocks: Iterable[ScoredBlock], queries: int, depth: int, tile_queries: int) -> Top:
    """Ties go to the earlier row, which in a corpus is the alphabetically first text."""
    best = Top(np.zeros((queries, depth), np.int64), np.full((queries, depth), -np.inf))
    tiles = [slice(start, start + tile_queries) for start in range(0, queries, tile_queries)]
    # Picking is half of the work, so threads take whole tiles instead of sharing each product.
    threads = max(library["num_threads"] for library in threadpool_info() or [{"num_threads": 1}])
    first_row = 0
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        for size, score in blocks:
            list(pool.map(partial(_admit, best, first_row, score), tiles))
            first_row += size
    return Top(best.rows[:, :first_row], best.scores[:, :first_row])


def _admit(best: Top, first_row: int, score: Callable[[slice], Scores], tile: slice) -> None:
    """Merge into `best` the scores of a tile that beat its last."""
    scores, held_scores, held_rows = score(tile), best.scores[tile], best.rows[tile]
    depth = held_scores.shape[1]
    floors = held_scores[:, -1].astype(scores.dtype)
    if first_row < depth <= scores.shape[1]:
        # Nothing is held yet, but the depth-th best of a thin sample rules out nearly as much.
        sampled = scores[:, :: max(1, scores.shape[1] // (64 * depth))]
        floors = np.nextafter(np.partition(sampled, -depth, axis=1)[:, -depth], -np.inf)
    queries, columns = np.divmod(np.flatnonzero(scores > floors[:, None]), scores.shape[1])
    if not len(queries):
        return
    changed, starts, counts = np.unique(queries, return_index=True, return_counts=True)
    places = (
        np.repeat(np.arange(len(changed)), counts),
        depth + np.arange(len(queries)) - np.repeat(starts, counts),
    )
    room = (0, 0), (0, int(counts.max()))
    merged_scores = np.pad(held_scores[changed], room, constant_values=-np.inf)
    merged_rows = np.pad(held_rows[changed], room)
    merged_scores[places], merged_rows[places] = scores[queries, columns], first_row + columns
    order = np.argsort(-merged_scores, kind="stable")[:, :depth]
    held_scores[changed] = np.take_along_axis(merged_scores, order, axis=1)
    held_rows[changed] = np.take_along_axis(merged_rows, order, axis=1)


def rankings_table(
    tuples: pl.DataFrame, top: Top, texts_at: Callable[[NDArray[np.int64]], pl.Series]
) -> pl.DataFrame:
    candidates = texts_at(top.rows.ravel()).reshape(top.rows.shape).arr.to_list()
    scores = pl.Series(top.scores.astype(np.float32)).arr.to_list()
    return tuples.select("id", "choice").with_columns(candidates=candidates, scores=scores)
