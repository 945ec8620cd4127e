"""`--shared-rows`: keep the keys that every file has, once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ecqa.scoring.files import Entries, Entry

Key = tuple[str | None, str | None]
# Each row that is left out, and why.
LeftOut = list[tuple[Entry, str]]


def key_of(entry: Entry) -> Key:
    return entry.id, entry.choice


def repeated_keys(file: Entries) -> set[Key]:
    counts = Counter((key_of(entry), entry.seed) for entry in file.rows if entry.id)
    return {key for (key, _), count in counts.items() if count > 1}


def shared_keys(files: Sequence[Entries]) -> set[Key]:
    keys = [{key_of(entry) for entry in file.rows if entry.id} for file in files]
    return set.intersection(*keys).difference(*map(repeated_keys, files))


def keep(file: Entries, shared: set[Key]) -> tuple[Entries, LeftOut]:
    repeats = repeated_keys(file)

    def reason(entry: Entry) -> str:
        if not entry.id:
            return "with no id"
        return "with a repeated key" if key_of(entry) in repeats else "not in every file"

    kept = [entry for entry in file.rows if key_of(entry) in shared]
    left_out = [(entry, reason(entry)) for entry in file.rows if key_of(entry) not in shared]
    return replace(file, rows=kept), left_out
