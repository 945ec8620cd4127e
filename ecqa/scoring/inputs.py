"""The systems that a caller gives: files or tables in memory, alone, in a list or by name."""

from collections import Counter
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ecqa.data.records import is_table
from ecqa.errors import InputError
from ecqa.scoring.files import PREDICTED


def named_tables(given: Any) -> list[tuple[str, Any]]:
    if isinstance(given, Mapping):
        if given.keys() & PREDICTED:
            raise InputError("a mapping names systems; give rows as a list of dicts or a frame")
        named = [(str(name), table) for name, table in given.items()]
    elif isinstance(given, str | PathLike) or is_table(given) or not isinstance(given, Iterable):
        named = _named([given])
    else:
        items = list(given)
        are_rows = items and isinstance(items[0], Mapping)
        named = _named([items] if are_rows else items)
    if not named:
        raise InputError("there is nothing to score: give at least one file, or one row")
    return named


def _named(tables: list[Any]) -> list[tuple[str, Any]]:
    """A file is named by its stem, or by its path where two have the same."""
    paths = [Path(table) if isinstance(table, str | PathLike) else None for table in tables]
    stems = Counter(path.stem for path in paths if path)

    def name(path: Path | None, number: int) -> str:
        if path:
            return path.stem if stems[path.stem] == 1 else str(path)
        return f"system {number}" if len(tables) > 1 else "system"

    return [(name(path, n), tables[n - 1]) for n, path in enumerate(paths, 1)]
