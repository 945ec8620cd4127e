"""How scores move with a ranking's depth and with τ."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ecqa.scoring.matched import similarities
from ecqa.scoring.matching import f1, largest_matching
from ecqa.scoring.rows import System
from ecqa.scoring.similarity import Similarity

# Points along x, and the value at each.
Line = tuple[Sequence[float], Sequence[float]]

_TAUS = [tenths / 10 for tenths in range(1, 10)]


def recall_by_depth(ranked: pl.DataFrame) -> Line:
    """The percentage of `references` among the first of their tuple's `candidates`."""
    rows = ranked.select("candidates", "references").rows()
    depth = max(len(candidates) for candidates, _ in rows)
    ranks = [found.index(text) if text in found else depth for found, gold in rows for text in gold]
    reached = np.bincount(ranks, minlength=depth + 1)[:depth].cumsum()
    return range(1, depth + 1), (100 * reached / len(ranks)).tolist()


def f1_by_tau(system: System, similarity: Similarity) -> Line:
    runs = [(run, row.references) for row in system.rows for run in row.runs]
    scores = similarities(similarity, {(p, r) for run, gold in runs for p in run for r in gold})
    totals = np.zeros(len(_TAUS))
    for run, gold in runs:
        table = np.array([[scores[p, r] for r in gold] for p in run])
        for index, tau in enumerate(_TAUS if run else ()):
            if not (matched := len(largest_matching(table, tau))):
                break
            totals[index] += f1(matched, len(run), len(gold))
    return _TAUS, (100 * totals / len(runs)).tolist()
