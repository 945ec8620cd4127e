"""Read Open Mind Common Sense: an unquoted, tab-separated database dump."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ecqa.data.text import MAX_FACT_WORDS, Protocol, clean
from ecqa.errors import InputError

_FIELDS = ["id", "text", "creator_id", "created_on", "language_id", "activity_id", "score"]
_FOOTER = re.compile(r"\(\d+ rows?\)")
_UNDECODED = "\N{REPLACEMENT CHARACTER}"


def read_omcs(path: Path, protocol: Protocol) -> tuple[list[str], Counter[str]]:
    """The English sentences of 1 to 19 words, cleaned, and how many rows were dropped and why.

    Anyone could type into the database, so a damaged row is counted and never refuses the file.
    """
    facts = []
    dropped: Counter[str] = Counter()
    for fields in _rows(path):
        raw = " ".join(fields[1:-5])
        if len(fields) < len(_FIELDS):
            dropped["facts with fields missing"] += 1
        elif fields[-3].strip().lower() != "en":
            dropped["facts not in English"] += 1
        elif _UNDECODED in raw:
            dropped["facts that are not UTF-8"] += 1
        elif 1 <= len((text := clean(raw, protocol)).split()) <= MAX_FACT_WORDS:
            facts.append(text)
        else:
            dropped[f"facts not of 1 to {MAX_FACT_WORDS} words"] += 1
    if not facts:
        raise InputError(f"{path}: it has no English fact of 1 to {MAX_FACT_WORDS} words")
    return facts, dropped


def _rows(path: Path) -> Iterator[list[str]]:
    # Its texts hold carriage returns, so only a line feed ends a line.
    with path.open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
        lines = ((n, line.rstrip("\r\n")) for n, line in enumerate(file, 1) if line.strip())
        start, header = next(lines, (1, ""))
        if [name.strip() for name in header.strip().lower().split("\t")] != _FIELDS:
            names = ", ".join(_FIELDS)
            raise InputError(f"{path}:{start}: expected OMCS's tab-separated header: {names}")
        # A spreadsheet may end every line with a tab.
        ending = "\t" if header.endswith("\t") else ""
        unfinished, line = "", ""
        for number, line in lines:
            start = start if unfinished else number
            # Nothing is quoted, so a text's own tabs add fields and its line breaks add lines.
            fields = f"{unfinished}{line}".removesuffix(ending).split("\t")
            if len(fields) >= len(_FIELDS):
                unfinished = ""
                yield fields
            elif not _FOOTER.fullmatch(line.strip()):
                unfinished += f"{line} "
        if unfinished and not _FOOTER.fullmatch(line.strip()):
            raise InputError(f"{path}:{start}: the row is cut off")
        if unfinished:
            yield unfinished.split("\t")
