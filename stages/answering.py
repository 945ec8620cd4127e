"""What the answering stages share."""

from pathlib import Path

import polars as pl

from ecqa.answering.answers import WITH_FACTS
from ecqa.answering.facts import Facts
from ecqa.data.corpora import properties_of
from ecqa.data.tables import CORPUS


def facts_for(system: str, questions: pl.DataFrame, folder: Path) -> Facts | None:
    """The train properties and OMCS, whichever split is asked."""
    if system != WITH_FACTS:
        return None
    omcs = CORPUS.read(folder / "facts.parquet")["text"]
    return Facts([*properties_of(questions, ["train"], "corrected"), *omcs])
