"""A data folder's questions, joined with their annotations by id and put into splits."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from ecqa.data.files import SPLIT_FILES, joined_files, split_named_by
from ecqa.data.items import Annotation, Located, Question, by_id
from ecqa.data.joined import read_joined
from ecqa.data.lines import read_lines
from ecqa.data.official import annotations_in, questions_in
from ecqa.data.splits import SPLITS, random_splits, without_overlap
from ecqa.data.tables import QUESTIONS
from ecqa.data.text import Protocol
from ecqa.errors import InputError

Splits = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class _Contents:
    questions: Mapping[str, Located[Question]]
    annotations: Mapping[str, Located[Annotation]]
    splits: Splits | None = None
    dropped: Mapping[str, int] = field(default_factory=dict)


def read_questions(
    folder: Path, protocol: Protocol, seed: int = 0
) -> tuple[pl.DataFrame, dict[str, int]]:
    """The questions table, and how much was dropped for each reason."""
    tables = joined_files(folder)
    contents = _read_tables(tables) if tables else _read_official(folder)
    questions, annotations = contents.questions, contents.annotations
    published = contents.splits or _read_splits(folder, questions)
    published = published or random_splits(annotations, seed)
    splits = published if protocol == "released" else without_overlap(published)
    rows = []
    for split, ids in splits.items():
        annotated = [id_ for id_ in ids if id_ in annotations]
        if not annotated:
            listed = folder / SPLIT_FILES[split]
            where = listed if listed.exists() else folder
            raise InputError(f"{where}: the {split} split has no annotated question")
        rows += [row_of(split, questions[id_][1], annotations[id_][1]) for id_ in annotated]

    dropped = {
        **contents.dropped,
        "questions without annotations": len(questions) - len(annotations),
        "questions in no split": len(annotations.keys() - {row["id"] for row in rows}),
        "ids that a later split also names": sum(
            len(published[split]) - len(ids) for split, ids in splits.items()
        ),
    }
    return QUESTIONS.of(rows).sort(QUESTIONS.key), dropped


def row_of(split: str, question: Question, annotation: Annotation) -> dict[str, object]:
    fields = {**annotation.model_dump(), **question.model_dump()}
    return {**fields, "split": split, "explanation": annotation.explanation or ""}


def _read_official(folder: Path) -> _Contents:
    questions = by_id(questions_in(folder))
    annotations, dropped = annotations_in(folder)
    for id_, (where, _) in annotations.items():
        if id_ not in questions:
            raise InputError(f"{where}: no question has the id {id_!r}")
    return _Contents(questions, annotations, dropped=dropped)


def _read_tables(paths: Sequence[Path]) -> _Contents:
    """Files whose names give several splits are those splits. Any others are one pool."""
    rows = {path: read_joined(path) for path in paths}
    questions = by_id(question for file in rows.values() for question, _ in file)
    annotations = by_id(annotation for file in rows.values() for _, annotation in file)
    splits: dict[str, dict[str, None]] = {split: {} for split in SPLITS}
    for path, file in rows.items():
        if split := split_named_by(path):
            splits[split] |= dict.fromkeys(question.id for (_, question), _ in file)
    if sum(map(bool, splits.values())) < 2:
        return _Contents(questions, annotations)
    return _Contents(questions, annotations, {split: list(ids) for split, ids in splits.items()})


def _read_splits(folder: Path, known: Collection[str]) -> Splits | None:
    if not any((folder / name).exists() for name in SPLIT_FILES.values()):
        return None
    splits = {}
    for split, name in SPLIT_FILES.items():
        ids = {line.strip(): where for where, line in read_lines(folder / name)}
        for id_, where in ids.items():
            if id_ not in known:
                raise InputError(f"{where}: no question has the id {id_!r}")
        splits[split] = list(ids)
    return splits
