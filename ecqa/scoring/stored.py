"""A table of predictions that the pipeline stored, beside the gold that it stored."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from ecqa.data.columns import Columns
from ecqa.data.text import Protocol
from ecqa.scoring.files import COLUMNS, gold_entries, predictions_in
from ecqa.scoring.joining import joined_rows
from ecqa.scoring.labels import with_labels
from ecqa.scoring.rows import System, questions_of


def stored_system(
    path: Path, gold: pl.DataFrame, tuples: pl.DataFrame, protocol: Protocol
) -> System:
    """`gold` is `tuples`, or their questions' paragraphs. Other questions are ignored."""
    questions, sheet = questions_of(tuples), Columns(None, COLUMNS).read(path)
    wanted = replace(sheet, records=[r for r in sheet.records if r[1].get("id") in questions])
    labelled = with_labels(predictions_in(wanted, protocol), questions, True, "label")
    references = gold_entries(gold, "the gold", protocol)
    return joined_rows(path.stem, labelled, references, questions, protocol)
