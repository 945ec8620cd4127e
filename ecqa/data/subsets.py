"""The parts of a table's questions that may be trained on."""

import polars as pl

from ecqa.data.splits import SPLITS, shuffled, without_overlap


def disjoint(table: pl.DataFrame) -> pl.DataFrame:
    """Each question in the latest of its splits alone, as the released ones overlap."""
    kept = without_overlap({split: table.filter(split=split)["id"].to_list() for split in SPLITS})
    own = ((pl.col("split") == split) & pl.col("id").is_in(ids) for split, ids in kept.items())
    return table.filter(pl.any_horizontal(own))


def hold_out(tuples: pl.DataFrame, share: float, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The questions that a ranker trains on, and those that it leaves for a reranker."""
    ids = shuffled(tuples["id"], seed)
    held = pl.col("id").is_in(ids[: max(1, int(share * len(ids)))])
    return tuples.filter(~held) if len(ids) > 1 else tuples, tuples.filter(held)
