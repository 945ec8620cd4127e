"""What an answerer is asked and learns from, and the file in which a trainer gets it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl


@dataclass(frozen=True)
class Asked:
    """It has no answer key, so that no prediction can depend on one."""

    question: str
    # Each choice's text, followed by its fact if it has one.
    choices: tuple[str, ...]


# A question, and the index of its answer.
Lesson = tuple[Asked, int]


def write_lessons(by_part: Mapping[str, Sequence[Lesson]], path: Path) -> None:
    rows = [
        (part, asked.question, list(asked.choices), answer)
        for part, lessons in by_part.items()
        for asked, answer in lessons
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    pl.DataFrame(rows, ["part", "question", "choices", "answer"], orient="row").write_parquet(path)


def read_lessons(path: Path, part: str) -> list[Lesson]:
    rows = pl.read_parquet(path, glob=False).filter(part=part).iter_rows()
    return [(Asked(question, tuple(choices)), answer) for _, question, choices, answer in rows]
