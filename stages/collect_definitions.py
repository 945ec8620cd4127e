"""Collect the clauses of train properties that define something."""

from pathlib import Path

import polars as pl

from ecqa.data.clauses import all_clauses
from ecqa.data.splits import in_split
from ecqa.data.tables import CORPUS, QUESTIONS
from ecqa.retrieval.definitions import is_definition
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    train = in_split(QUESTIONS.read(folder / "questions.parquet"), "train")
    texts = sorted(filter(is_definition, all_clauses(train)))
    definitions = pl.DataFrame({"text": texts}, dict(CORPUS.columns))
    CORPUS.write(definitions, folder / "models" / "definitions.parquet")


if __name__ == "__main__":
    run(main)
