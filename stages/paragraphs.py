"""The gold paragraphs, which a user's data may lack."""

from pathlib import Path

import polars as pl

from ecqa.data.splits import SPLITS
from ecqa.data.tables import FREE_FLOW
from ecqa.progress import notify


def read_paragraphs(folder: Path, system: str) -> pl.DataFrame:
    return usable(FREE_FLOW.read(folder / "free_flow.parquet"), system)


def usable(free_flow: pl.DataFrame, system: str) -> pl.DataFrame:
    """The questions that have one; or none of them, with a notice, if some split has none."""
    paragraphs = free_flow.filter(pl.col("reference") != "")
    for split in SPLITS:
        if split not in paragraphs["split"]:
            notify(f"{system} is left out: the {split} split has no free-flow text")
            return paragraphs.clear()
    return paragraphs
