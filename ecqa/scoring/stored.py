"""A table of predictions that the pipeline stored, beside the gold that it stored."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from ecqa.data.text import Protocol
from ecqa.scoring.files import gold_entries, read_entries, with_labels
from ecqa.scoring.joining import joined_rows
from ecqa.scoring.rows import System, questions_of


def stored_system(
    path: Path, gold: pl.DataFrame, tuples: pl.DataFrame, protocol: Protocol
) -> System:
    """`gold` is `tuples`, or their questions' paragraphs. Other questions are ignored."""
    questions, predictions = questions_of(tuples), read_entries(path, protocol)
    wanted = replace(predictions, rows=[row for row in predictions.rows if row.id in questions])
    labelled = with_labels(wanted, questions, spread=True)
    return joined_rows(
        path.stem, labelled, gold_entries(gold, "the gold", protocol), questions, protocol
    )
