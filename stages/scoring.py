"""What the stages that score predictions share."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import FREE_FLOW, TUPLES
from ecqa.scoring.files import gold_entries, read_entries, with_labels
from ecqa.scoring.joining import joined_rows
from ecqa.scoring.metrics import Settings
from ecqa.scoring.rows import System, questions_of
from stages.free_flow import read_paragraphs
from stages.params import Profile


def read_system(
    params: Profile, folder: Path, name: str, limit: int | None = None
) -> System | None:
    """A system's predictions beside their references, or None if the data has none for it."""
    split, path = params.eval.split, folder / "predictions" / f"{name}.parquet"
    free_flow = "explanation" in pl.read_parquet_schema(path)
    if free_flow and read_paragraphs(folder, name) is None:
        return None
    gold = tuples = in_split(TUPLES.read(folder / "tuples.parquet"), split, limit)
    if free_flow:
        gold = in_split(FREE_FLOW.read(folder / "free_flow.parquet"), split, limit)
    questions, predictions = questions_of(tuples), read_entries(path)
    if limit:
        predictions = replace(predictions, rows=[r for r in predictions.rows if r.id in questions])
    return joined_rows(
        name,
        with_labels(predictions, questions, spread=True),
        gold_entries(gold, f"the {split} split"),
        questions,
        params.data.protocol,
    )


def settings_of(params: Profile) -> Settings:
    return Settings(params.score.tau.model_dump(), params.score.sts_model, params.precision)
