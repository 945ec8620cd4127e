"""What the selectors' stages read and write."""

from pathlib import Path

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import PROPERTIES, RANKINGS, TUPLES


def read_ranked(folder: Path, ranking: str, split: str) -> pl.DataFrame:
    """The split's tuples with their candidates, and without their references."""
    tuples = in_split(TUPLES.read(folder / "tuples.parquet"), split).drop("references")
    rankings = RANKINGS.read(folder / "rankings" / f"{ranking}.parquet")
    return tuples.join(rankings, on=["id", "choice"])


def write_selected(ranked: pl.DataFrame, selected: pl.Series, folder: Path, system: str) -> None:
    predictions = ranked.select("id", "choice", seed=pl.lit(0, pl.Int64), properties=selected)
    PROPERTIES.write(predictions, folder / "predictions" / f"{system}.parquet")
