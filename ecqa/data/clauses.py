"""Clauses: annotators often join a definition and an argument in one property."""

import re
from collections.abc import Iterable

import polars as pl

from ecqa.data.text import clean

_BREAK = re.compile(r"\.\s|;")


def clauses_of(annotations: Iterable[str]) -> list[str]:
    """The cleaned clauses of raw properties."""
    return [clause for raw in annotations for clause in map(clean, _BREAK.split(raw)) if clause]


def all_clauses(questions: pl.DataFrame) -> list[str]:
    annotations = questions.select(pl.concat_list("positives", "negatives")).to_series()
    return clauses_of(annotations.explode().drop_nulls())
