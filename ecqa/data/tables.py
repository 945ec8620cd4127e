"""Tables of questions and predictions, declared once and checked on reading and on writing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ecqa.errors import InputError, a_few

_TEXTS = pl.List(pl.String)


@dataclass(frozen=True)
class Table:
    name: str
    columns: Mapping[str, Any]
    key: tuple[str, ...] = ()

    def of(self, rows: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
        return self._checked(pl.DataFrame(list(rows), schema=dict(self.columns)), self.name)

    def taken_from(self, wider: pl.DataFrame) -> pl.DataFrame:
        return wider.select(list(self.columns))

    def read(self, path: Path) -> pl.DataFrame:
        return self._checked(pl.read_parquet(path, glob=False), path)

    def write(self, frame: pl.DataFrame, path: Path) -> None:
        """Write in key order and as one chunk, so that the same table gives the same bytes."""
        frame = self._checked(frame, path)
        path.parent.mkdir(parents=True, exist_ok=True)
        (frame.sort(self.key) if self.key else frame).rechunk().write_parquet(path)

    def narrowed(self, name: str, *dropped: str) -> Table:
        columns = {column: kind for column, kind in self.columns.items() if column not in dropped}
        return Table(name, columns, tuple(column for column in self.key if column in columns))

    def _checked(self, frame: pl.DataFrame, where: object) -> pl.DataFrame:
        if dict(frame.schema) != dict(pl.Schema(self.columns)):
            raise InputError(
                f"{where}: a {self.name} table has the columns {dict(self.columns)}, "
                f"not {dict(frame.schema)}"
            )
        if self.key:
            keys = frame.select(self.key)
            repeated = keys.filter(keys.is_duplicated()).unique(maintain_order=True).rows()
            if repeated:
                raise InputError(f"{where}: repeated {self.key}: {a_few(repeated)}")
        return self.taken_from(frame)


# Raw text. Under the released protocol an id can be in several splits.
QUESTIONS = Table(
    "questions",
    {
        "split": pl.String,
        "id": pl.String,
        "question": pl.String,
        "concept": pl.String,
        "labels": _TEXTS,
        "choices": _TEXTS,
        "answer": pl.String,
        "positives": _TEXTS,
        "negatives": _TEXTS,
        "explanation": pl.String,
    },
    ("split", "id"),
)

# Cleaned text, one row for every choice. A choice that no property matches has no references:
# it is neither trained on nor scored, but systems still explain it, as they cannot know that.
TUPLES = Table(
    "tuples",
    {
        "split": pl.String,
        "id": pl.String,
        "choice": pl.String,
        "question": pl.String,
        "choice_text": pl.String,
        "correct": pl.Boolean,
        "references": _TEXTS,
    },
    ("split", "id", "choice"),
)

# Cleaned text, one row for every question.
FREE_FLOW = Table(
    "free-flow",
    {
        "split": pl.String,
        "id": pl.String,
        "question": pl.String,
        "choices": _TEXTS,
        "answer_text": pl.String,
        "reference": pl.String,
    },
    ("split", "id"),
)

# What a system is given: the same, without any annotation.
ASKED = QUESTIONS.narrowed("asked", "split", "concept", "positives", "negatives", "explanation")
ASKED_TUPLES = TUPLES.narrowed("asked tuples", "split", "references")
ASKED_FREE_FLOW = FREE_FLOW.narrowed("asked free-flow", "split", "reference")

# Text alone, in alphabetical order, so that no system can see where a sentence came from.
CORPUS = Table("corpus", {"text": pl.String})

RANKINGS = Table(
    "rankings",
    {"id": pl.String, "choice": pl.String, "candidates": _TEXTS, "scores": pl.List(pl.Float32)},
    ("id", "choice"),
)

# Predictions. A sampled decoder writes one run for each seed; any other system has seed 0 alone.
PROPERTIES = Table(
    "predicted properties",
    {"seed": pl.Int64, "id": pl.String, "choice": pl.String, "properties": _TEXTS},
    ("seed", "id", "choice"),
)
EXPLANATIONS = Table(
    "predicted explanations",
    {"seed": pl.Int64, "id": pl.String, "explanation": pl.String},
    ("seed", "id"),
)

ANSWERS = Table(
    "answers", {"system": pl.String, "id": pl.String, "choice": pl.String}, ("system", "id")
)
