"""Top-k: a fixed number of candidates for a right choice, and another for a wrong one."""

import polars as pl


def select_top_k(ranked: pl.DataFrame, right: int, wrong: int) -> pl.Series:
    """`ranked` has the columns `candidates` and `correct`."""
    k = pl.when("correct").then(right).otherwise(wrong)
    return ranked.select(pl.col("candidates").list.head(k)).to_series()
