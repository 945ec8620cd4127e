"""The splits that a user's tables state, by their names or in a `split` column."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ecqa.data.cells import text_in
from ecqa.data.joined import JoinedRow
from ecqa.errors import InputError

_WORDS = {
    "train": "train|training",
    "val": "val|valid|validation|validate|dev|devel|development",
    "test": "test|testing",
}
_ADVICE = "train, val (or validation or dev) or test"


def splits_named_by(name: str) -> list[str]:
    words = re.findall("[A-Z]?[a-z]+|[A-Z]+", name)
    return [
        split
        for split, spellings in _WORDS.items()
        if any(re.fullmatch(f"(?:{spellings})(?:s|set|data|split)?", w.lower()) for w in words)
    ]


def stated_splits(tables: Mapping[Path, Sequence[JoinedRow]]) -> dict[str, list[str]]:
    """The ids of each split that is stated. Splits that are only partly stated are an error."""
    splits: dict[str, dict[str, None]] = {}
    unplaced: dict[Path, set[str]] = {}
    for path, rows in tables.items():
        named = splits_named_by(path.stem)
        if any(text_in(row.record, "split") for row in rows):
            for row in rows:
                splits.setdefault(_split_in(row), {})[row.id] = None
        elif len(named) == 1:
            splits.setdefault(named[0], {}).update(dict.fromkeys(row.id for row in rows))
        else:
            unplaced[path] = {row.id for row in rows}
    placed = {id_ for ids in splits.values() for id_ in ids}
    for path, ids in unplaced.items():
        # The authors' script writes the whole data set beside its splits.
        is_partly_named = splits and not (ids >= placed or ids <= placed)
        if is_partly_named or (len(tables) > 1 and splits_named_by(path.stem) and not splits):
            raise InputError(
                f"{path}: other tables here are splits, but this name gives no one split. "
                f"Put {_ADVICE} in its name, or move it out of the folder"
            )
    return {split: list(ids) for split, ids in splits.items()}


def _split_in(row: JoinedRow) -> str:
    cell = text_in(row.record, "split")
    if len(named := splits_named_by(cell)) != 1:
        raise InputError(f"{row.record[0]}: `split` must be {_ADVICE}, not {cell!r}")
    return named[0]
