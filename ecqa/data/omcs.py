"""Read Open Mind Common Sense: an unquoted, tab-separated database dump."""

import re
from collections import Counter
from pathlib import Path

from ecqa.data.lines import read_lines
from ecqa.data.text import MAX_FACT_WORDS, Protocol, clean
from ecqa.errors import InputError

_FIELDS = ["id", "text", "creator_id", "created_on", "language_id", "activity_id", "score"]
_FOOTER = re.compile(r"\(\d+ rows?\)")


def read_omcs(path: Path, protocol: Protocol) -> tuple[list[str], Counter[str]]:
    """The English sentences of 1 to 19 words, cleaned, and how many rows were dropped and why."""
    # Its texts hold carriage returns.
    lines = read_lines(path, line_feeds_only=True)
    where, header = next(lines, (f"{path}:1", ""))
    if [name.strip() for name in header.strip().lower().split("\t")] != _FIELDS:
        raise InputError(f"{where}: expected OMCS's tab-separated header: {', '.join(_FIELDS)}")

    # A spreadsheet may end every line with a tab.
    ending = "\t" if header.endswith("\t") else ""
    facts = []
    dropped: Counter[str] = Counter()
    unfinished = ""
    for place, line in lines:
        if not unfinished:
            where = place
            if _FOOTER.fullmatch(line.strip()):
                continue
        # Nothing is quoted, so a text's own tabs add fields and its line breaks add lines.
        fields = f"{unfinished}{line}".removesuffix(ending).split("\t")
        unfinished = f"{unfinished}{line} " if len(fields) < len(_FIELDS) else ""
        if unfinished:
            continue
        if fields[-3].strip().lower() != "en":
            dropped["facts not in English"] += 1
        elif 1 <= len((text := clean(" ".join(fields[1:-5]), protocol)).split()) <= MAX_FACT_WORDS:
            facts.append(text)
        else:
            dropped[f"facts not of 1 to {MAX_FACT_WORDS} words"] += 1
    if unfinished:
        raise InputError(f"{where}: the row is cut off")
    if not facts:
        raise InputError(f"{path}: it has no English fact of 1 to {MAX_FACT_WORDS} words")
    return facts, dropped
