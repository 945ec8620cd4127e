"""CSV and TSV, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ecqa.data.lines import read_text
from ecqa.errors import InputError, a_few

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
# A title is a few lines, and a file without a header should be refused quickly.
_HEADER_LINES = 1_000


def read_delimited(
    path: Path, known_columns: Collection[str], needed: int
) -> Iterator[tuple[str, Iterable[tuple[str, str]]]]:
    """Yield each row's place and cells. The header names `needed` of the known columns."""
    lines = read_text(path).split("\n")
    skipped, delimiter = _find_header(path, lines, known_columns, needed)
    rows = _rows(path, lines[skipped:], skipped + 1, delimiter)
    _, header = next(rows)
    width = max(index for index, name in enumerate(header, 1) if name.strip())
    for where, cells in rows:
        if "".join(cells).strip() and cells != header:
            # pandas leaves its index without a name.
            is_index = len(cells) == len(header) and "".join(cells[width:]).isdecimal()
            if len(cells) < width or ("".join(cells[width:]).strip() and not is_index):
                cause = f"a text that holds {delimiter!r} must be in double quotes"
                if len(cells) < width:
                    cause = "the row is cut short, or a text of several lines lacks double quotes"
                raise InputError(f"{where}: {len(cells)} cells under {width} columns; {cause}")
            yield where, zip(header, cells, strict=False)


def _rows(
    path: Path, lines: list[str], first: int, delimiter: str
) -> Iterator[tuple[str, list[str]]]:
    # Most TSV is written without quoting, so a stray quotation mark must not join whole rows.
    if delimiter == "\t" and len({line.count("\t") for line in lines if line.strip()}) == 1:
        for number, line in enumerate(lines, first):
            yield f"{path}:{number}", list(map(_unquoted, line.split("\t")))
        return
    # No cell is longer than its file, and texts have a limit of their own.
    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, lines)) + len(lines)))
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, strict=True, skipinitialspace=True)
    where = f"{path}:{first}"
    try:
        for cells in reader:
            yield where, cells
            where = f"{path}:{first + reader.line_num}"
    except csv.Error as error:
        raise InputError(f"{where}: a quotation mark is out of place ({error})") from None


def _unquoted(cell: str) -> str:
    quoted = _QUOTED_CELL.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _find_header(
    path: Path, lines: list[str], known_columns: Collection[str], needed: int
) -> tuple[int, str]:
    # One column shows no separator, so the file's name decides.
    delimiters = ",\t;|" if path.suffix.lower() == ".csv" else "\t,;|"
    likeliest: tuple[int, int, list[str]] = 0, 0, []
    for number, line in enumerate(lines[:_HEADER_LINES]):
        for delimiter in delimiters:
            names = [name.strip().strip('"').strip().lower() for name in line.split(delimiter)]
            known = len(set(names).intersection(known_columns))
            if known >= needed:
                return number, delimiter
            names = list(filter(None, names))
            if (known, min(len(names), 2)) > likeliest[:2]:
                likeliest = known, min(len(names), 2), names
    if not likeliest[2]:
        raise InputError(f"{path}: it has no rows")
    raise NoHeader(
        f"{path}: no header names {needed} of the columns {', '.join(known_columns)}; "
        f"it has {a_few([name[:60] for name in likeliest[2]], 30)}"
    )


class NoHeader(InputError):
    """A caller that can map columns adds how."""
