"""Predictions and references from a user's table, a data folder or the pipeline's tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ecqa.data.cells import Record, flag_in, is_null, text_in, texts_in, value_in
from ecqa.data.columns import Sheet
from ecqa.data.limits import MAX_PROPERTIES, MAX_SCORED_CHARACTERS
from ecqa.data.presentation import plain_text
from ecqa.data.text import Protocol
from ecqa.errors import InputError
from ecqa.scoring.rows import Texts, cleaned

PREDICTED = ("properties", "explanation")
_GOLD = ("references", "reference")
COLUMNS = ("id", "choice", *PREDICTED, *_GOLD, "answer", "correct", "seed")


@dataclass(frozen=True)
class Entry:
    """A row of a file, with its texts cleaned. `texts` is None where nothing was predicted."""

    where: str
    id: str | None
    choice: str | None
    texts: Texts | None
    references: Texts = ()
    correct: bool | None = None
    seed: str = ""
    # The system's own answer, as it was written.
    answer: str | int | None = None


@dataclass(frozen=True)
class Entries:
    source: str
    free_flow: bool
    rows: list[Entry]
    columns: Sequence[str] = ()


def predictions_in(sheet: Sheet, protocol: Protocol, with_references: bool = False) -> Entries:
    column = _predicted_column(sheet)
    if not column:
        raise sheet.lacking("`properties` or `explanation`", "explanation=SOURCE")
    gold_column = sheet.first_of(*_GOLD) if with_references else None
    if with_references and not gold_column:
        lacking = sheet.lacking("`reference` or `references`", "reference=SOURCE")
        raise InputError(f"{lacking}, or give the gold with --references, as in --references ecqa")
    return _entries(sheet, column == "explanation", protocol, column, gold_column)


def references_in(sheet: Sheet, protocol: Protocol, free_flow: bool) -> Entries:
    """Its references, or else its predictions. `free_flow` decides where the columns do not."""
    predicted = _predicted_column(sheet)
    if not (column := sheet.first_of(*_GOLD) or predicted):
        raise sheet.lacking("`reference` or `references`", "reference=SOURCE")
    if sheet.first_of("choice") or predicted:
        free_flow = predicted == "explanation"
    return _entries(sheet, free_flow, protocol, None, column)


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


def _predicted_column(sheet: Sheet) -> str | None:
    if set(PREDICTED) <= set(sheet.own) and not set(PREDICTED) & set(sheet.mapped):
        raise InputError(
            f"{sheet.source}: it has both `properties` and `explanation`. Choose with "
            "--column properties=properties or --column explanation=explanation"
        )
    return sheet.first_of(*PREDICTED)


def _entries(
    sheet: Sheet, free_flow: bool, protocol: Protocol, column: str | None, gold_column: str | None
) -> Entries:
    def texts(record: Record, name: str | None) -> Texts | None:
        return _texts(record, name, free_flow, protocol) if name else None

    rows = [
        Entry(
            where=record[0],
            id=text_in(record, "id") or None,
            choice=None if free_flow else text_in(record, "choice"),
            texts=texts(record, column),
            references=texts(record, gold_column) or (),
            correct=None if free_flow else flag_in(record, "correct"),
            seed=text_in(record, "seed"),
            answer=_answer(record) if column else None,
        )
        for record in sheet.records
    ]
    return Entries(sheet.source, free_flow, rows, sheet.own)


def _texts(record: Record, column: str, free_flow: bool, protocol: Protocol) -> Texts | None:
    """None for a null, and for a blank paragraph, which CSV cannot tell from a null."""
    where, fields = record
    if column not in fields:
        raise InputError(f"{where}: `{column}` is missing")
    if isinstance(cell := fields[column], str):
        _check_length([cell], where)
    if is_null(cell) or (free_flow and isinstance(cell, str) and not cell.strip()):
        return None
    raw = _raw_texts(record, column, free_flow, protocol)
    _check_length(raw, where)
    found = cleaned(raw, free_flow, protocol)
    if len(found) > MAX_PROPERTIES:
        raise InputError(
            f"{where}: {len(found)} texts in `{column}`; the limit is {MAX_PROPERTIES}"
        )
    return found


def _raw_texts(record: Record, column: str, free_flow: bool, protocol: Protocol) -> list[str]:
    if column == "explanation" and free_flow:
        return [text_in(record, column)]
    if isinstance(value := value_in(record, column), list):
        return texts_in((record[0], {column: value}), column)
    text = text_in(record, column)
    if column == "reference" and free_flow:
        return [text]
    # A <think> block or a code fence spans lines.
    return (plain_text(text) if protocol == "corrected" else text).splitlines()


def _check_length(texts: Sequence[str], where: str) -> None:
    if (longest := max(map(len, texts), default=0)) > MAX_SCORED_CHARACTERS:
        raise InputError(
            f"{where}: a text of {longest} characters; the limit is {MAX_SCORED_CHARACTERS}"
        )


def _answer(record: Record) -> str | int | None:
    text = text_in(record, "answer")
    is_number = text.isdecimal() and not isinstance(record[1].get("answer"), str)
    return int(text) if is_number else text or None
