"""What `--references` and `--questions` give, in whichever form they come."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from ecqa.data.columns import Columns, Sheet
from ecqa.data.items import Annotation, by_id
from ecqa.data.joined import QUESTION_COLUMNS, joined_rows_in
from ecqa.data.layouts import read_question_file
from ecqa.data.named import data_set_named
from ecqa.data.questions import DataSet, Part, data_set_of, row_of
from ecqa.data.tables import QUESTIONS
from ecqa.data.text import Protocol
from ecqa.data.tuples import asked_tuples
from ecqa.errors import InputError
from ecqa.scoring.files import PREDICTED, Entries, gold_entries, references_in
from ecqa.scoring.rows import Question, questions_of


@dataclass(frozen=True)
class Gold:
    # The references for properties, or given True for paragraphs.
    entries: Callable[[bool], Entries]
    # Only a file of references has a sheet, and only a data set the others.
    sheet: Sheet | None = None
    questions: Mapping[str, Question] = field(default_factory=dict)
    splits: Mapping[str, str] = field(default_factory=dict)
    dropped: Mapping[str, int] = field(default_factory=dict)


def read_gold(
    source: Any, columns: Columns, protocol: Protocol, split: Part | None, seed: int | None
) -> Gold:
    if data := data_set_named(source):
        return _gold_of(data, protocol, split, seed)
    sheet = columns.read(source, "the references", QUESTION_COLUMNS, kept=PREDICTED)
    if "taska_pos" in sheet.own:
        path = Path(sheet.source)
        data = data_set_of(path, {path: joined_rows_in(sheet.records)})
        return _gold_of(data, protocol, split, seed)
    return Gold(cache(lambda free_flow: references_in(sheet, protocol, free_flow)), sheet)


def read_known_questions(source: Any, protocol: Protocol) -> dict[str, Question]:
    """Every question of a data set, or of a file that `ecqa explain` reads."""
    data = data_set_named(source)
    found = data.questions if data else by_id(read_question_file(source))
    unannotated = Annotation(id="", positives=[], negatives=[])
    table = QUESTIONS.of(row_of("", question, unannotated) for _, question in found.values())
    return _questions_in(table, protocol)


def _questions_in(table: pl.DataFrame, protocol: Protocol) -> dict[str, Question]:
    cleaned = questions_of(asked_tuples(table, protocol))
    return {
        id_: replace(cleaned[id_], as_written=dict(zip(labels, choices, strict=True)))
        for id_, labels, choices in table.select("id", "labels", "choices").iter_rows()
    }


def _gold_of(data: DataSet, protocol: Protocol, split: Part | None, seed: int | None) -> Gold:
    # nltk takes a second to import, which a file of references does not need.
    from ecqa.data.matching import free_flow_rows, match_tuples

    table, splits = data.part(split, protocol, seed)

    @cache
    def entries(free_flow: bool) -> Entries:
        rows = (free_flow_rows if free_flow else match_tuples)(table, protocol)
        if free_flow and not any(rows["reference"]):
            raise InputError(f"{data.source}: it has no free-flow explanations to score against")
        return gold_entries(rows, f"{data.source} ({table['split'][0]})", protocol)

    split_of = dict.fromkeys(data.annotations, "no split")
    split_of |= {id_: name for name, ids in splits.items() for id_ in ids}
    return Gold(entries, None, _questions_in(table, protocol), split_of, data.dropped)
