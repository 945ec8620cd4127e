"""`--column NAME=SOURCE`: the one reader of the tables that users give to any command."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from ecqa.data.cells import Record
from ecqa.data.delimited import NoHeader
from ecqa.data.records import read_records, records_of
from ecqa.errors import InputError, a_few


@dataclass(frozen=True)
class Sheet:
    source: str
    records: list[Record]
    # The columns that it came with, and those that `--column` found in it.
    own: Sequence[str]
    mapped: Collection[str]

    def first_of(self, *names: str) -> str | None:
        """A mapped column goes before one that the sheet had."""
        return next((n for group in (self.mapped, self.own) for n in names if n in group), None)

    def lacking(self, wanted: str, example: str) -> InputError:
        return InputError(
            f"{self.source}: it needs {wanted}, but has {a_few(self.own, 30)}. "
            f"Say which it is with --column {example}"
        )


class Columns:
    """A source is a column's name, or else a JMESPath expression over the row."""

    def __init__(self, sources: Mapping[str, str] | None, names: Sequence[str]) -> None:
        if not isinstance(sources or {}, Mapping):
            raise InputError('`columns` maps names to sources, as in {"id": "custom_id"}')
        self._sources = {n.strip().lower(): s.strip() for n, s in (sources or {}).items()}
        self._names = names
        for name in self._sources:
            if name not in names:
                raise InputError(f"--column sets one of {', '.join(names)}; not {name!r}")

    def read(
        self, table: Any, name: str = "", also_known: Iterable[str] = (), kept: Collection[str] = ()
    ) -> Sheet:
        """A file, or a table in memory with its name. Its own `kept` columns are not replaced."""
        if isinstance(table, str | PathLike):
            name, records = str(table), self._read_file(Path(table), also_known)
        else:
            records = records_of(table, name)
        own = list(dict.fromkeys(column for _, fields in records for column in fields))
        found = {
            target: values
            for target, source in self._sources.items()
            if not (target in kept and target in own) and (values := _values(source, records, own))
        }
        for target, values in found.items():
            for (_, fields), value in zip(records, values, strict=True):
                fields[target] = value
        return Sheet(name, records, own, set(found))

    def check_found(self, sheets: Sequence[Sheet]) -> None:
        """A source may be in just some of several files, but one that is in none is a mistake."""
        for target, source in self._sources.items():
            if not any(target in sheet.mapped for sheet in sheets):
                cause = "finds nothing as a JMESPath expression"
                if not _compiled(source):
                    cause = 'is no JMESPath expression (a key such as "open-ended" needs quotes)'
                raise InputError(
                    f"{sheets[0].source}: --column {target}={source}: that is not among its "
                    f"columns ({a_few(sheets[0].own, 30)}), and {cause}"
                )

    def _read_file(self, path: Path, also_known: Iterable[str]) -> list[Record]:
        sources = [source.lower() for source in self._sources.values()]
        parts = (a or b for source in sources for a, b in re.findall(r'"([^"]+)"|(\w+)', source))
        try:
            return read_records(path, dict.fromkeys([*self._names, *also_known, *sources, *parts]))
        except NoHeader as error:
            raise InputError(f"{error}. Say which is which with --column NAME=SOURCE") from None


class _AnyCase(dict[str, Any]):
    def get(self, name: str, default: Any = None) -> Any:
        return super().get(name.lower(), default)


def _values(source: str, records: Sequence[Record], own: Collection[str]) -> list[Any] | None:
    if source.lower() in own:
        return [fields.get(source.lower()) for _, fields in records]
    if not (expression := _compiled(source)):
        return None
    values = []
    for where, fields in records:
        try:
            values.append(expression.search(_AnyCase(fields)))
        except JMESPathError as error:
            # A function refuses null, which is what a failed request leaves.
            if getattr(error, "actual_type", None) != "null":
                raise InputError(f"{where}: --column {source}: {error}") from None
            values.append(None)
    # `[a, b]` finds a list even where a column is misspelt.
    are_lists = all(isinstance(value, list) for value in values)
    parts = zip(*values, strict=False) if are_lists else [tuple(values)]
    return None if any(all(value is None for value in part) for part in parts) else values


def _compiled(source: str) -> Any:
    try:
        return jmespath.compile(source)
    except JMESPathError:
        return None
