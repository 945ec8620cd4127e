"""Results kept on disk, so that no text is parsed and no pair is scored twice."""

import hashlib
import inspect
import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from ecqa.errors import InputError
from ecqa.fingerprints import Fingerprints
from ecqa.locations import cache_folder
from ecqa.progress import track

Item = TypeVar("Item", str, tuple[str, str])
Result = TypeVar("Result")

_COMMIT_SECONDS = 5


def cached(
    signature: str,
    items: Iterable[Item],
    compute: Callable[[Sequence[Item]], Iterable[tuple[Item, Result]]],
) -> dict[Item, Result]:
    """The result for each distinct item. `compute` gets those that the cache lacks, if any.

    A result is known by the signature, and by the code and libraries behind `compute`.
    SQLite's transactions let several runs share the file, and any of them be killed.
    """
    path = cache_folder() / "scores.sqlite"
    version = f"{signature} {_code(inspect.getfile(compute))}"
    keys = {item: _key(version, item) for item in items}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent}: {error.strerror}; set ECQA_CACHE to another") from None
    try:
        with closing(sqlite3.connect(path, timeout=600)) as database:
            results = _look_up(database, keys)
            if missing := sorted(keys.keys() - results.keys()):
                label = signature.partition("|")[0]
                computed = track(compute(missing), label, len(missing))
                results |= _store(database, keys, computed)
    except sqlite3.Error as error:
        raise InputError(
            f"{path}: {error}; set ECQA_CACHE to a folder that can be written, or if the file is "
            "damaged, delete it"
        ) from None
    return results


@cache
def _code(file: str) -> str:
    return hashlib.sha256("\n".join(Fingerprints().of([Path(file)])).encode()).hexdigest()


def _key(signature: str, item: object) -> bytes:
    return hashlib.blake2b(json.dumps([signature, item]).encode(), digest_size=16).digest()


def _look_up(database: sqlite3.Connection, keys: dict[Item, bytes]) -> dict[Item, Any]:
    database.execute("CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, value) WITHOUT ROWID")
    results = {}
    with database:
        database.execute("BEGIN")
        for item, key in keys.items():
            if row := database.execute("SELECT value FROM results WHERE key=?", [key]).fetchone():
                results[item] = json.loads(row[0])
    return results


def _store(
    database: sqlite3.Connection, keys: dict[Item, bytes], computed: Iterable[tuple[Item, Result]]
) -> dict[Item, Result]:
    results, unsaved, last_saved = {}, list[tuple[bytes, str]](), time.monotonic()

    def save() -> None:
        with database:
            database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", unsaved)
        unsaved.clear()

    for item, result in computed:
        results[item] = result
        unsaved.append((keys[item], json.dumps(result)))
        if time.monotonic() - last_saved > _COMMIT_SECONDS:
            save()
            last_saved = time.monotonic()
    save()
    return results
