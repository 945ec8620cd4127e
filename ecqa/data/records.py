"""Users' tables, as JSON Lines, CSV, TSV or Parquet, read into plain records."""

import ast
import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from ecqa.data.lines import read_json_lines
from ecqa.errors import InputError

# `file:line`, and the fields by their lower-cased names.
Record = tuple[str, dict[str, Any]]

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_PRINTED_LIST = re.compile(rf"\[\s*(?:{_QUOTED}[\s,]*)*\]")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_records(path: Path, known_columns: Collection[str], needed: int = 2) -> list[Record]:
    """A CSV file's header is the first line that names `needed` of the known columns."""
    suffix = path.suffix.lower()
    try:
        if suffix in (".jsonl", ".ndjson", ".json"):
            records = [(where, fields.items()) for where, fields in read_json_lines(path)]
            named = [_named(where, pairs) for where, pairs in records]
        elif suffix in (".csv", ".tsv", ".txt"):
            named = list(_read_delimited(path, known_columns, needed))
        elif suffix == ".parquet":
            rows = pl.read_parquet(io.BytesIO(path.read_bytes())).iter_rows(named=True)
            named = [_named(f"{path}: row {n}", row.items()) for n, row in enumerate(rows, 1)]
        else:
            raise InputError(f"{path}: the name must end in .jsonl, .csv, .tsv or .parquet")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path}: not a whole Parquet file ({error})") from None
    if not named:
        raise InputError(f"{path}: it has no rows")
    return named


def text_in(record: Record, column: str) -> str:
    """A cell as trimmed text. An absent or null one is empty."""
    where, fields = record
    value = fields.get(column)
    if isinstance(value, list | dict):
        raise InputError(f"{where}: `{column}` must be one text, not a {type(value).__name__}")
    if value is None or value != value:  # pandas writes an empty cell as NaN
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def texts_in(record: Record, column: str) -> list[str]:
    """A cell that holds a list: a real one, a printed one, or one item on each line."""
    where, fields = record
    value = fields.get(column)
    if not isinstance(value, list):
        cell = text_in(record, column)
        if not re.match(r"""\[\s*['"\]]""", cell):
            return cell.splitlines()
        try:
            value = json.loads(cell)
        except json.JSONDecodeError:
            # Python and numpy print lists with single quotes, and numpy without commas.
            if not _PRINTED_LIST.fullmatch(cell):
                raise InputError(f"{where}: `{column}` starts a list but is not one") from None
            value = [ast.literal_eval(item) for item in re.findall(_QUOTED, " ".join(cell.split()))]
    if not all(item is None or isinstance(item, str) for item in value):
        raise InputError(f"{where}: `{column}` must be a list of texts")
    return [item for item in value if item]


def flag_in(record: Record, column: str) -> bool | None:
    cell = text_in(record, column).lower().removesuffix(".0")
    if cell and cell not in _FLAGS:
        raise InputError(f"{record[0]}: `{column}` must be true or false, or 1 or 0, not {cell!r}")
    return _FLAGS.get(cell)


def _named(where: str, cells: Iterable[tuple[str, Any]]) -> Record:
    fields: dict[str, Any] = {}
    for name, value in cells:
        if (name := name.strip().lower()) and fields.setdefault(name, value) is not value:
            raise InputError(f"{where}: the column `{name}` occurs twice")
    return where, fields


def _read_delimited(path: Path, known_columns: Collection[str], needed: int) -> Iterator[Record]:
    try:
        lines = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=None).readlines()
    except UnicodeDecodeError as error:
        number = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}:{number}: not UTF-8 text; save the file as UTF-8") from None
    skipped, delimiter = _find_header(path, lines, known_columns, needed)
    # No cell is longer than its file, and texts have a limit of their own.
    csv.field_size_limit(max(csv.field_size_limit(), path.stat().st_size))
    reader = csv.reader(lines[skipped:], delimiter=delimiter, strict=True, skipinitialspace=True)
    header = next(reader)
    width = max(index for index, name in enumerate(header, 1) if name.strip())
    where = f"{path}:{skipped + reader.line_num + 1}"
    try:
        for cells in reader:
            if "".join(cells).strip() and cells != header:
                if len(cells) < width or "".join(cells[width:]).strip():
                    raise InputError(
                        f"{where}: {len(cells)} cells under {width} columns; "
                        f"a text that holds {delimiter!r} must be in double quotes"
                    )
                yield _named(where, zip(header, cells, strict=False))
            where = f"{path}:{skipped + reader.line_num + 1}"
    except csv.Error as error:
        raise InputError(f"{where}: a quotation mark is out of place ({error})") from None


def _find_header(
    path: Path, lines: list[str], known_columns: Collection[str], needed: int
) -> tuple[int, str]:
    for number, line in enumerate(lines):
        for delimiter in ",\t;|":
            names = {name.strip().strip('"').strip().lower() for name in line.split(delimiter)}
            if len(names.intersection(known_columns)) >= needed:
                return number, delimiter
    raise InputError(f"{path}: no header names {needed} of the columns {', '.join(known_columns)}")
