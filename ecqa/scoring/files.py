"""Predictions and references from a user's file, a data folder or the pipeline's tables."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from ecqa.data.limits import MAX_PROPERTIES, MAX_SCORED_CHARACTERS
from ecqa.data.records import Record, flag_in, read_records, text_in, texts_in
from ecqa.data.text import Protocol, clean
from ecqa.errors import InputError
from ecqa.scoring.rows import Question, Texts, cleaned
from ecqa.scoring.similarity import unspaced

_REFERENCE_COLUMNS = ("references", "reference")
_COLUMNS = ("id", "choice", "properties", "explanation", *_REFERENCE_COLUMNS)


@dataclass(frozen=True)
class Entry:
    """A row of a file, cleaned. `texts` is None in a file of references alone."""

    where: str
    id: str | None
    choice: str | None
    texts: Texts | None
    references: Texts | None = None
    correct: bool | None = None
    seed: str = ""


@dataclass(frozen=True)
class Entries:
    source: str
    free_flow: bool
    rows: list[Entry]

    def as_references(self) -> "Entries":
        """A file's references where it has such a column, or else its predictions."""
        rows = [
            replace(row, references=row.texts) if row.references is None else row
            for row in self.rows
        ]
        return replace(self, rows=rows)


def read_entries(path: Path, protocol: Protocol = "corrected") -> Entries:
    records = read_records(path, _COLUMNS)
    columns = {column for _, fields in records for column in fields}
    reference_column = next((name for name in _REFERENCE_COLUMNS if name in columns), None)
    if {"properties", "explanation"} <= columns:
        raise InputError(f"{path}: it has both `properties` and `explanation`; keep one of them")
    free_flow = "explanation" in columns or not columns & {"properties", "choice", "references"}
    column = "explanation" if free_flow else "properties"
    if column not in columns and not reference_column:
        found = ", ".join(sorted(columns))
        raise InputError(f"{path}: it needs `properties` or `explanation`, but has {found}")

    def texts(record: Record, name: str | None) -> Texts | None:
        if name is None or name not in columns:
            return None
        if name not in record[1]:
            raise InputError(f"{record[0]}: `{name}` is missing")
        raw = [text_in(record, name)] if free_flow else texts_in(record, name)
        if (longest := max(map(len, raw), default=0)) > MAX_SCORED_CHARACTERS:
            raise InputError(
                f"{record[0]}: a text of {longest} characters; the limit is {MAX_SCORED_CHARACTERS}"
            )
        found = cleaned(raw, free_flow, protocol)
        if len(found) > MAX_PROPERTIES:
            raise InputError(f"{record[0]}: {len(found)} properties; the limit is {MAX_PROPERTIES}")
        return found

    rows = [
        Entry(
            where=record[0],
            id=text_in(record, "id") or None,
            choice=None if free_flow else clean(text_in(record, "choice")),
            texts=texts(record, column),
            references=texts(record, reference_column),
            correct=None if free_flow else flag_in(record, "correct"),
            seed=text_in(record, "seed"),
        )
        for record in records
    ]
    return Entries(str(path), free_flow, rows)


def gold_entries(table: pl.DataFrame, source: str, protocol: Protocol = "corrected") -> Entries:
    """The references in one split of a tuples table or a free-flow table."""
    free_flow = "reference" in table.columns
    rows = [
        Entry(
            where=source,
            id=row["id"],
            choice=row.get("choice"),
            texts=None,
            references=cleaned(
                [row["reference"]] if free_flow else row["references"], free_flow, protocol
            ),
            correct=row.get("correct"),
        )
        for row in table.iter_rows(named=True)
    ]
    return Entries(source, free_flow, rows)


def with_labels(entries: Entries, questions: Mapping[str, Question], spread: bool) -> Entries:
    """Name each choice of a known question by its label, and mark it right or wrong.

    Where a question offers one text twice, `spread` gives the row to both labels.
    """
    if entries.free_flow:
        return entries
    known = [(row, questions[row.id]) for row in entries.rows if row.id and row.id in questions]
    # A choice can read "a", so the file as a whole decides which is tried first.
    labels_first = all(row.choice in set(map(clean, question.choices)) for row, question in known)
    rows = [row for row in entries.rows if row.id not in questions]
    for row, question in known:
        by_label = [label for label in question.choices if clean(label) == row.choice]
        by_text = [
            label
            for label, text in question.choices.items()
            if unspaced(text) == unspaced(row.choice or "")
        ]
        labels = by_label if labels_first else by_text or by_label
        if not labels:
            offered = ", ".join(f"{label} ({text})" for label, text in question.choices.items())
            raise InputError(f"{row.where}: the choice {row.choice!r} is not one of {offered}")
        for label in labels if spread else labels[:1]:
            correct = question.choices[label] not in question.wrong_choices
            rows.append(replace(row, choice=label, correct=correct))
    return replace(entries, rows=rows)
