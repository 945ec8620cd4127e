"""Explanations with graded ratings: a table of predictions that also has a `rating`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ecqa.data.cells import Record, as_text, text_in, value_in
from ecqa.data.columns import Sheet
from ecqa.data.text import Protocol
from ecqa.errors import InputError
from ecqa.progress import notify
from ecqa.scoring.files import COLUMNS as PREDICTION_COLUMNS
from ecqa.scoring.files import Entries, Entry, predictions_in
from ecqa.scoring.labels import with_labels
from ecqa.scoring.rows import Question, Row, System, Texts
from ecqa.scoring.sharing import key_of

COLUMNS = (*PREDICTION_COLUMNS, "rating", "system")


@dataclass(frozen=True)
class Rated:
    # A row for each explanation, whoever wrote it.
    explanations: System
    # For each row: its ratings, and the name of the system that wrote it, if that is given.
    ratings: Sequence[Sequence[float]]
    writers: Sequence[str]


def rated_entries(
    sheet: Sheet, questions: Mapping[str, Question], protocol: Protocol, with_references: bool
) -> Entries:
    """An entry for each record, in their order."""
    if not sheet.first_of("rating"):
        raise sheet.lacking("`rating`", "rating=SOURCE")
    entries = predictions_in(sheet, protocol, with_references)
    for entry in entries.rows if questions else ():
        if entry.id not in questions:
            raise InputError(f"{entry.where}: no question has the id {entry.id!r}")
    return with_labels(entries, questions, spread=False)


def rated(
    sheet: Sheet,
    entries: Entries,
    gold: Entries | None,
    questions: Mapping[str, Question],
    protocol: str,
) -> Rated:
    """Records that give one system's same explanation are its several raters'."""
    references = {key_of(entry): entry.references for entry in gold.rows} if gold else {}
    found: dict[tuple[object, ...], tuple[Row, list[float], str]] = {}
    without_reference = 0
    for record, entry in zip(sheet.records, entries.rows, strict=True):
        own = references.get(key_of(entry), ()) if gold else entry.references
        writer, ratings = text_in(record, "system"), _ratings(record)
        if not own:
            without_reference += 1
            continue
        key = writer, key_of(entry), entry.texts, own
        found.setdefault(key, (_row(entry, own, questions), [], writer))[1].extend(ratings)
    if not found:
        raise InputError(f"{sheet.source}: no row has a reference")
    if without_reference:
        notify(f"{sheet.source}: left out {without_reference} rows with no reference")
    rows, all_ratings, writers = zip(*found.values(), strict=True)
    return Rated(
        System(sheet.source, entries.free_flow, list(rows), protocol), all_ratings, writers
    )


def _row(entry: Entry, references: Texts, questions: Mapping[str, Question]) -> Row:
    question = questions.get(entry.id or "")
    return Row(entry.id, entry.choice, entry.correct, (entry.texts or (),), references, question)


def _ratings(record: Record) -> list[float]:
    cell = value_in(record, "rating")
    texts = [as_text(c, record[0], "rating") for c in (cell if isinstance(cell, list) else [cell])]
    try:
        # A spreadsheet may write 0,5.
        ratings = [float(text.replace(",", ".")) for text in texts if text]
    except ValueError:
        ratings = []
    if not (ratings and all(map(math.isfinite, ratings))):
        raise InputError(f"{record[0]}: `rating` must be a number or a list of them, not {cell!r}")
    return ratings
