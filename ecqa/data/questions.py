"""Read CommonsenseQA and ECQA in their official formats, and join them by id."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self, TypeVar

import polars as pl
from pydantic import BaseModel, Field, ValidationError, model_validator

from ecqa.data.files import ANNOTATION_FILE, QUESTION_FILES, SPLIT_FILES
from ecqa.data.lines import read_json_lines, read_lines
from ecqa.data.splits import random_splits, without_overlap
from ecqa.data.tables import QUESTIONS
from ecqa.data.text import Protocol
from ecqa.errors import InputError


class _Choice(BaseModel):
    label: str
    text: str


class _Body(BaseModel):
    stem: str
    choices: list[_Choice] = Field(min_length=2)
    question_concept: str = ""


class _Question(BaseModel):
    id: str
    question: _Body
    answer: str = Field(alias="answerKey")

    @model_validator(mode="after")
    def _answer_names_one_choice(self) -> Self:
        labels = [choice.label for choice in self.question.choices]
        if len(set(labels)) < len(labels):
            raise ValueError(f"two choices have the same label: {labels}")
        if self.answer not in labels:
            raise ValueError(f"the answer {self.answer!r} is not among the choices {labels}")
        return self


class _Annotation(BaseModel):
    id: str
    positives: list[str]
    negatives: list[str]
    explanation: str


Record = TypeVar("Record", _Question, _Annotation)


def read_questions(
    folder: Path, protocol: Protocol, seed: int = 0
) -> tuple[pl.DataFrame, dict[str, int]]:
    """The questions table, and how much was dropped for each reason."""
    questions = _read_by_id((folder / name for name in QUESTION_FILES), _Question)
    annotations = _read_by_id([folder / ANNOTATION_FILE], _Annotation)
    for id_, (where, _) in annotations.items():
        if id_ not in questions:
            raise InputError(f"{where}: no question has the id {id_!r}")

    published = _read_splits(folder, questions.keys()) or random_splits(annotations, seed)
    splits = published if protocol == "released" else without_overlap(published)
    rows = []
    for split, ids in splits.items():
        annotated = [id_ for id_ in ids if id_ in annotations]
        if not annotated:
            raise InputError(f"{folder}: the {split} split has no annotated question")
        rows += [_row(split, questions[id_][1], annotations[id_][1]) for id_ in annotated]

    dropped = {
        "questions without annotations": len(questions) - len(annotations),
        "questions in no split": len(annotations.keys() - {row["id"] for row in rows}),
        "ids that a later split also names": sum(
            len(published[split]) - len(ids) for split, ids in splits.items()
        ),
    }
    return QUESTIONS.of(rows).sort(QUESTIONS.key), dropped


def _read_by_id(paths: Iterable[Path], kind: type[Record]) -> dict[str, tuple[str, Record]]:
    records: dict[str, tuple[str, Record]] = {}
    for path in paths:
        for where, fields in read_json_lines(path):
            try:
                record = kind.model_validate(fields)
            except ValidationError as error:
                fault = error.errors()[0]
                field = ".".join(map(str, fault["loc"])) or "record"
                raise InputError(f"{where}: {field}: {fault['msg']}") from None
            first_seen, first = records.setdefault(record.id, (where, record))
            if first != record:
                raise InputError(f"{where}: {record.id!r} has a different record at {first_seen}")
    return records


def _read_splits(folder: Path, question_ids: Iterable[str]) -> dict[str, list[str]]:
    if not any((folder / name).exists() for name in SPLIT_FILES.values()):
        return {}
    known = set(question_ids)
    splits = {}
    for split, name in SPLIT_FILES.items():
        ids = {line.strip(): where for where, line in read_lines(folder / name)}
        for id_, where in ids.items():
            if id_ not in known:
                raise InputError(f"{where}: no question has the id {id_!r}")
        splits[split] = list(ids)
    return splits


def _row(split: str, question: _Question, annotation: _Annotation) -> dict[str, object]:
    return {
        "split": split,
        "question": question.question.stem,
        "concept": question.question.question_concept,
        "labels": [choice.label for choice in question.question.choices],
        "choices": [choice.text for choice in question.question.choices],
        "answer": question.answer,
        **annotation.model_dump(),
    }
