"""A data folder's fact corpus: OMCS, a user's own files, or both."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from ecqa.data.cells import text_in
from ecqa.data.files import OMCS_FILE, fact_files
from ecqa.data.limits import MAX_CHARACTERS
from ecqa.data.lines import read_lines
from ecqa.data.omcs import read_omcs
from ecqa.data.records import read_records
from ecqa.data.text import Protocol, clean
from ecqa.errors import InputError, a_few
from ecqa.progress import notify

_COLUMNS = ("text", "fact", "sentence")


def read_facts(folder: Path, protocol: Protocol) -> tuple[pl.DataFrame, dict[str, int]]:
    """The facts, cleaned, and how many rows were dropped and why."""
    facts: list[str] = []
    dropped: Counter[str] = Counter()
    if (folder / OMCS_FILE).exists():
        facts, dropped = read_omcs(folder / OMCS_FILE, protocol)
    for path in fact_files(folder):
        before = len(facts)
        for where, raw in read_lines(path) if path.suffix.lower() == ".txt" else _in_table(path):
            if len(raw) > MAX_CHARACTERS:
                raise InputError(f"{where}: {len(raw)} characters; the limit is {MAX_CHARACTERS}")
            if text := clean(raw, protocol).strip():
                facts.append(text)
            else:
                dropped["facts without a word"] += 1
        if len(facts) == before:
            raise InputError(f"{path}: it has no facts")
    return pl.DataFrame({"text": facts}, {"text": pl.String}).sort("text"), dict(dropped)


def _in_table(path: Path) -> Iterator[tuple[str, str]]:
    of_several_lines = []
    for record in read_records(path, _COLUMNS, needed=1):
        columns = [name for name in _COLUMNS if name in record[1]]
        if len(columns) != 1:
            raise InputError(f"{record[0]}: it needs just one of the columns {', '.join(_COLUMNS)}")
        yield record[0], (text := text_in(record, columns[0]))
        if "\n" in text and path.suffix.lower() != ".parquet":
            of_several_lines.append(record[0])
    if of_several_lines:
        notify(
            "Each of these is one fact of several lines. If it should be several facts, remove "
            f"the quotation mark that starts it: {a_few(of_several_lines)}"
        )
