"""Questions and annotations in one table, as the authors' script and data hubs give them."""

import re
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from ecqa.data.answers import Reading, label_of
from ecqa.data.cells import Record, text_in, texts_in
from ecqa.data.items import Annotation, Located, Question, checked
from ecqa.data.limits import MAX_CHOICES
from ecqa.data.records import read_records
from ecqa.errors import InputError

QUESTION_COLUMNS = ("q_no", "q_text", "q_op1", "q_op2", "q_ans")
_COLUMNS = (*QUESTION_COLUMNS, "taska_pos", "taska_neg")
_OPTION = re.compile(r"q_op([1-9]\d*)")


class JoinedRow(NamedTuple):
    record: Record
    question: Located[Question]
    annotation: Located[Annotation]

    @property
    def id(self) -> str:
        return self.question[1].id


def read_joined(path: Path) -> list[JoinedRow]:
    return joined_rows_in(read_records(path, _COLUMNS))


def joined_rows_in(records: Sequence[Record]) -> list[JoinedRow]:
    where, fields = records[0]
    if missing := [name for name in _COLUMNS if name not in fields]:
        raise InputError(f"{where}: a table of questions needs the columns {', '.join(missing)}")
    return [JoinedRow(record, question_in(record), _annotation_in(record)) for record in records]


def question_in(
    record: Record, answer_is: Reading | None = None, has_option: bool = False
) -> Located[Question]:
    """`q_op1` is labelled A, and so on. An empty cell is no choice."""
    where, fields = record
    options = {
        int(m[1]): text_in(record, m[0]) for m in filter(None, map(_OPTION.fullmatch, fields))
    }
    numbers = sorted(number for number, text in options.items() if text)
    if numbers and numbers[-1] > MAX_CHOICES:
        raise InputError(f"{where}: q_op{numbers[-1]}: the limit is {MAX_CHOICES} choices")
    choices = {ascii_uppercase[number - 1]: options[number] for number in numbers}
    answer = text_in(record, "q_ans")
    flat = {
        "id": text_in(record, "q_no"),
        "question": text_in(record, "q_text"),
        "concept": text_in(record, "q_concept"),
        "labels": list(choices),
        "choices": list(choices.values()),
        "answer": label_of(answer, choices, answer_is, where, has_option=has_option) or answer,
    }
    return checked(Question, where, flat)


def _annotation_in(record: Record) -> Located[Annotation]:
    flat = {
        "id": text_in(record, "q_no"),
        "positives": texts_in(record, "taska_pos"),
        "negatives": texts_in(record, "taska_neg"),
        "explanation": text_in(record, "taskb"),
    }
    return checked(Annotation, record[0], flat)
