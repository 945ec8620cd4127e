"""Users' tables, as JSON, CSV, TSV or Parquet, or in memory, read into plain records."""

import io
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from ecqa.data.cells import Record, native
from ecqa.data.delimited import read_delimited
from ecqa.data.lines import read_json_lines
from ecqa.errors import InputError

Cells = Iterable[tuple[Any, Any]]


def read_records(path: Path, known_columns: Collection[str], needed: int = 2) -> list[Record]:
    """A CSV file's header is the first line that names `needed` of the known columns."""
    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".ndjson", ".json"):
        return _records(path, ((where, row.items()) for where, row in read_json_lines(path)))
    if suffix in (".csv", ".tsv", ".txt"):
        return _records(path, read_delimited(path, known_columns, needed))
    if suffix == ".parquet":
        return records_of(_read_parquet(path), str(path))
    try:
        path.stat()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    raise InputError(f"{path}: the name must end in .jsonl, .json, .csv, .tsv or .parquet")


def is_table(value: object) -> bool:
    """A frame of pandas, polars or Arrow, or a `datasets.Dataset`; none is imported to tell."""
    has_columns = any(hasattr(type(value), name) for name in ("columns", "column_names"))
    return has_columns and not isinstance(value, Mapping)


def records_of(table: Any, name: str) -> list[Record]:
    """A table in memory, or any iterable of dicts."""

    def cells(where: str, row: object) -> tuple[str, Cells]:
        if not isinstance(row, Mapping):
            raise InputError(f"{where}: each row must be a dict, not a {type(row).__name__}")
        return where, native(row).items()

    rows = enumerate(_rows_of(table, name), 1)
    return _records(name, (cells(f"{name}: row {number}", row) for number, row in rows))


def _rows_of(table: Any, name: str) -> Iterable[object]:
    if isinstance(table, pl.DataFrame | pl.LazyFrame):
        return table.lazy().collect().iter_rows(named=True)
    if hasattr(table, "reset_index"):
        in_index = [level for level in table.index.names if level and level not in table.columns]
        table = table.reset_index(in_index) if in_index else table
        if not table.columns.is_unique:
            raise InputError(f"{name}: a column occurs twice among {list(table.columns)}")
        table = table.to_dict("records")
    elif hasattr(table, "to_pylist"):
        table = table.to_pylist()
    if isinstance(table, Mapping) or not isinstance(table, Iterable):
        raise InputError(
            f"{name}: expected a file, a list of dicts, a data frame or a Dataset, "
            f"not a {type(table).__name__}"
        )
    return table


def _read_parquet(path: Path) -> pl.DataFrame:
    try:
        # By its bytes, as polars reads a name such as run[1] as a pattern.
        return pl.read_parquet(io.BytesIO(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path}: not a whole Parquet file ({error})") from None


def _records(source: object, rows: Iterable[tuple[str, Cells]]) -> list[Record]:
    if not (records := [_named(*row) for row in rows]):
        raise InputError(f"{source}: it has no rows")
    return records


def _named(where: str, cells: Cells) -> Record:
    fields: dict[str, Any] = {}
    for name, value in cells:
        if (name := str(name).strip().lower()) and fields.setdefault(name, value) is not value:
            raise InputError(f"{where}: the column `{name}` occurs twice")
    return where, fields
