"""Correlate each metric with ratings of explanations."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from ecqa.data.cells import text_in
from ecqa.data.columns import Columns
from ecqa.data.tables import QUESTIONS
from ecqa.data.text import Protocol
from ecqa.data.writing import write_whole
from ecqa.errors import InputError
from ecqa.progress import notify
from ecqa.scoring.agreement import agreement
from ecqa.scoring.ratings import COLUMNS, Rated
from ecqa.scoring.studies import against_gold, in_test_part, read_studies
from stages.blaming import blaming
from stages.metrics import metrics_for
from stages.publish_scores import as_yaml
from stages.records import write_record
from stages.stage import Stage


def main(stage: Stage) -> None:
    wanted, metrics = stage.params.agreement, metrics_for(stage)
    questions = QUESTIONS.read(stage.folder / "questions.parquet")
    with blaming(stage, "agreement.source"):
        sets = _sets(wanted.source, questions, stage.params.data.protocol)
        record: dict[str, Any] = {
            "sets": {name: agreement(rated, metrics).summary() for name, rated in sets.items()}
        }
    if sets and wanted.stand_in:
        record["stand_in"] = wanted.stand_in
    write_record(record, stage.folder / "agreement.json")
    write_whole({Path("metrics", stage.folder.name, "agreement.yaml"): as_yaml(record)})


def _sets(source: str | None, questions: pl.DataFrame, protocol: Protocol) -> dict[str, Rated]:
    """Other data than the ratings were made for may have few of their questions, or none."""
    if source is None:
        return {}
    if (path := Path(source)).is_dir() or path.suffix.lower() in (".yaml", ".yml"):
        return read_studies(path, questions, protocol, in_test_part)
    sheet, ids = Columns(None, COLUMNS).read(path), set(questions["id"])
    if not sheet.first_of("id"):
        raise InputError(f"{path}: it needs each question's `id`")
    known = [record for record in sheet.records if text_in(record, "id") in ids]
    if unknown := len(sheet.records) - len(known):
        notify(f"{path}: left out {unknown} ratings of questions that the data lacks")
    if not known:
        return {}
    return {path.stem: against_gold(replace(sheet, records=known), questions, protocol)}
