"""Parts of a table's questions, each the same in every table that has them."""

import polars as pl

from ecqa.data.splits import SPLITS, shuffled


def some_questions(table: pl.DataFrame, count: int | None) -> pl.DataFrame:
    """The rows of so many random questions, or of all. A smaller part lies within a larger."""
    if count is None:
        return table
    return table.filter(pl.col("id").is_in(shuffled(table["id"])[:count]))


def disjoint(table: pl.DataFrame) -> pl.DataFrame:
    """Each question in the latest of its splits alone, as the released ones overlap."""
    place = pl.col("split").replace_strict(SPLITS, range(len(SPLITS)), return_dtype=pl.Int8)
    return table.filter(place == place.max().over("id"))


def hold_out(tuples: pl.DataFrame, share: float, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The questions that a ranker trains on, and those that it leaves for a reranker."""
    ids = shuffled(tuples["id"], seed)
    held = pl.col("id").is_in(ids[: max(1, int(share * len(ids)))])
    return tuples.filter(~held) if len(ids) > 1 else tuples, tuples.filter(held)
