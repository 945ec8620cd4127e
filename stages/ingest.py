"""Join CommonsenseQA with ECQA and split it, and read the facts."""

from pathlib import Path

import polars as pl

from ecqa.data.facts import read_facts
from ecqa.data.files import OMCS_FILE, SPLIT_FILES
from ecqa.data.questions import read_questions
from ecqa.data.sources import read_addresses
from ecqa.data.splits import in_split
from ecqa.data.tables import CORPUS, QUESTIONS
from ecqa.digests import digest
from ecqa.progress import notify
from stages.records import report_dropped, write_record
from stages.stage import Stage


def main(stage: Stage) -> None:
    data, raw = stage.params.data, stage.folder / "raw"
    questions, dropped_questions = read_questions(raw, data.protocol, data.split_seed)
    if data.train_questions:
        train = in_split(questions, "train", data.train_questions)
        cut = len(in_split(questions, "train")) - len(train)
        dropped_questions["train questions past data.train_questions"] = cut
        questions = pl.concat([train, questions.filter(pl.col("split") != "train")])
    facts, dropped_facts = read_facts(raw, data.protocol)
    if facts.is_empty():
        notify("The source has no fact corpus, so the silver corpus holds properties alone")
    QUESTIONS.write(questions, stage.folder / "questions.parquet")
    CORPUS.write(facts, stage.folder / "facts.parquet")
    report_dropped(dropped_questions | dropped_facts, stage.folder, "ingest")
    write_record(_provenance(raw, len(facts)), stage.folder / "provenance.json")


def _provenance(raw: Path, facts: int) -> dict[str, object]:
    official = read_addresses(Path("data/official.yaml"))

    def is_official(name: str) -> bool:
        return (raw / name).exists() and digest(raw / name) == official[name].sha256

    stand_in = f"{facts} facts in place of the official OMCS file"
    return {
        "stand_in": None if is_official(OMCS_FILE) else stand_in,
        "authors_test_split": is_official(SPLIT_FILES["test"]),
    }
