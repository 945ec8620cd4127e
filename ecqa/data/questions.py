"""A data folder's questions, joined with their annotations by id and put into splits."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import polars as pl

from ecqa.data.files import ANNOTATION_FILE, SPLIT_FILES, joined_files
from ecqa.data.items import Annotation, Located, Question, by_id
from ecqa.data.joined import JoinedRow, read_joined
from ecqa.data.lines import read_lines
from ecqa.data.official import annotations_in, questions_in
from ecqa.data.split_names import stated_splits
from ecqa.data.splits import SPLITS, random_splits, without_overlap
from ecqa.data.tables import QUESTIONS
from ecqa.data.text import Protocol
from ecqa.errors import InputError
from ecqa.progress import notify

Splits = Mapping[str, Sequence[str]]
Part = Literal["train", "val", "test", "all"]


@dataclass(frozen=True)
class DataSet:
    source: Path
    questions: Mapping[str, Located[Question]]
    annotations: Mapping[str, Located[Annotation]]
    # Those that the files state, which may be none.
    splits: Splits
    dropped: Mapping[str, int] = field(default_factory=dict)
    is_one_table: bool = False

    def part(
        self, split: Part | None, protocol: Protocol, seed: int | None
    ) -> tuple[pl.DataFrame, Splits]:
        """The questions of one split, or every annotated one once; and the splits that were used.

        By default it is the test split, or all of a single table. Given a seed, the splits are
        those of `read_questions`, even where that divides a lone table that is named for one.
        """
        is_divided = len(self.splits) > 1
        is_whole = self.is_one_table and not is_divided and seed is None
        split = split or ("all" if is_whole else "test")
        if split == "all":
            return self.table({split: list(self.annotations)}), {}
        stated = is_divided or (split in self.splits and seed is None)
        splits = _under(protocol, self.splits if stated else self.drawn_splits(seed or 0))
        return self.table({split: splits[split]}), splits

    def drawn_splits(self, seed: int) -> Splits:
        states = f"only a {next(iter(self.splits))} split" if self.splits else "no splits"
        notify(
            f"{self.source} states {states}, so its {len(self.annotations)} questions are "
            f"shuffled into train, val and test with the split seed {seed}"
        )
        return random_splits(self.annotations, seed)

    def table(self, splits: Splits) -> pl.DataFrame:
        rows = []
        for split, ids in splits.items():
            if not (annotated := [id_ for id_ in ids if id_ in self.annotations]):
                listed = self.source / SPLIT_FILES[split]
                where = listed if listed.exists() else self.source
                raise InputError(f"{where}: the {split} split has no annotated question")
            rows += [row_of(split, self.questions[i][1], self.annotations[i][1]) for i in annotated]
        return QUESTIONS.of(rows).sort(QUESTIONS.key)


def read_questions(
    folder: Path, protocol: Protocol, seed: int = 0
) -> tuple[pl.DataFrame, dict[str, int]]:
    """The questions table with all three splits, and how much was dropped for each reason."""
    data = read_data_folder(folder)
    published = data.splits if len(data.splits) > 1 else data.drawn_splits(seed)
    splits = _under(protocol, published)
    table = data.table(splits)
    return table, {
        **data.dropped,
        "questions without annotations": len(data.questions) - len(data.annotations),
        "questions in no split": len(data.annotations) - table["id"].n_unique(),
        "ids that a later split also names": sum(
            len(ids) - len(splits[split]) for split, ids in published.items()
        ),
    }


def read_data_folder(folder: Path) -> DataSet:
    if tables := joined_files(folder):
        return data_set_of(folder, {path: read_joined(path) for path in tables})
    if not (folder / ANNOTATION_FILE).exists():
        raise InputError(
            f"{folder}: a data folder needs {ANNOTATION_FILE}, or a CSV, TSV or Parquet table of "
            "questions"
        )
    questions = by_id(questions_in(folder))
    annotations, dropped = annotations_in(folder)
    for id_, (where, _) in annotations.items():
        if id_ not in questions:
            raise InputError(f"{where}: no question has the id {id_!r}")
    return DataSet(folder, questions, annotations, _listed_splits(folder, questions), dropped)


def data_set_of(source: Path, tables: Mapping[Path, Sequence[JoinedRow]]) -> DataSet:
    questions = by_id(row.question for rows in tables.values() for row in rows)
    annotations = by_id(row.annotation for rows in tables.values() for row in rows)
    splits: Splits = stated_splits(tables)
    if len(splits) < 2:
        splits = _listed_splits(source, questions) or splits
    return DataSet(source, questions, annotations, splits, is_one_table=source in tables)


def row_of(split: str, question: Question, annotation: Annotation) -> dict[str, object]:
    fields = {**annotation.model_dump(), **question.model_dump()}
    return {**fields, "split": split, "explanation": annotation.explanation or ""}


def _under(protocol: Protocol, stated: Splits) -> Splits:
    splits = {split: stated.get(split, ()) for split in SPLITS}
    return splits if protocol == "released" else without_overlap(splits)


def _listed_splits(folder: Path, known: Collection[str]) -> Splits:
    if not any((folder / name).exists() for name in SPLIT_FILES.values()):
        return {}
    splits = {}
    for split, name in SPLIT_FILES.items():
        ids = {line.strip(): where for where, line in read_lines(folder / name)}
        for id_, where in ids.items():
            if id_ not in known:
                raise InputError(f"{where}: no question has the id {id_!r}")
        splits[split] = list(ids)
    return splits
