"""The top of a ranking, and its table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray


@dataclass(frozen=True)
class Top:
    """For each query, the best rows of the corpus and their scores, best first."""

    rows: NDArray[np.int64]
    scores: NDArray[np.floating]


def top_of(scores: NDArray[np.floating], depth: int) -> Top:
    """Ties go to the earlier column, which in a corpus is the alphabetically first text."""
    depth = min(depth, scores.shape[1])
    # The depth-th best of a thin sample is a floor that rules out nearly every column.
    sampled = scores[:, :: max(1, scores.shape[1] // (64 * depth))]
    floors = np.partition(sampled, -depth, axis=1)[:, -depth]
    rows = np.empty((len(scores), depth), np.int64)
    for query, (row, floor) in enumerate(zip(scores, floors, strict=True)):
        contenders = np.flatnonzero(row >= floor)
        rows[query] = contenders[np.argsort(-row[contenders], kind="stable")[:depth]]
    return Top(rows, np.take_along_axis(scores, rows, axis=1))


def stacked(blocks: Sequence[Top]) -> Top:
    return Top(np.vstack([top.rows for top in blocks]), np.vstack([top.scores for top in blocks]))


def rankings_table(tuples: pl.DataFrame, corpus: pl.Series, top: Top) -> pl.DataFrame:
    candidates = corpus.gather(top.rows.ravel()).reshape(top.rows.shape).arr.to_list()
    scores = pl.Series(top.scores.astype(np.float32)).arr.to_list()
    return tuples.select("id", "choice").with_columns(candidates=candidates, scores=scores)
