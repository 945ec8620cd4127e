"""Results kept on disk, so that no work is done or paid for twice."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import Any

from ecqa.errors import InputError
from ecqa.locations import cache_folder

type Compute[Item, Result] = Callable[[Sequence[Item]], Iterable[tuple[Item, Result]]]


def kept[Item: (str, tuple[str, str]), Result](
    file: str,
    version: str,
    items: Iterable[Item],
    compute: Compute[Item, Result],
    save_seconds: float = 0,
) -> dict[Item, Result]:
    """The result for each distinct item. `compute` gets those that the file lacks, if any.

    SQLite's transactions let several runs share the file, and any of them be killed.
    """
    path, stem = cache_folder() / file, hashlib.blake2b(version.encode(), digest_size=16).digest()
    keys = {item: _key(stem, item) for item in items}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent}: {error.strerror}; set ECQA_CACHE to another") from None
    try:
        with closing(sqlite3.connect(path, timeout=600)) as database:
            results = _look_up(database, keys)
            if missing := [item for item in keys if item not in results]:
                results |= _store(database, keys, compute(missing), save_seconds)
    except sqlite3.Error as error:
        raise InputError(
            f"{path}: {error}; set ECQA_CACHE to a folder that can be written, or if the file is "
            "damaged, delete it"
        ) from None
    return results


def _key(stem: bytes, item: object) -> bytes:
    return hashlib.blake2b(stem + json.dumps(item).encode(), digest_size=16).digest()


def _look_up[Item: (str, tuple[str, str])](
    database: sqlite3.Connection, keys: dict[Item, bytes]
) -> dict[Item, Any]:
    database.execute("CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, value) WITHOUT ROWID")
    results = {}
    with database:
        database.execute("BEGIN")
        for item, key in keys.items():
            if row := database.execute("SELECT value FROM results WHERE key=?", [key]).fetchone():
                results[item] = json.loads(row[0])
    return results


def _store[Item: (str, tuple[str, str]), Result](
    database: sqlite3.Connection,
    keys: dict[Item, bytes],
    computed: Iterable[tuple[Item, Result]],
    save_seconds: float,
) -> dict[Item, Result]:
    results, unsaved, last_saved = {}, list[tuple[bytes, str]](), time.monotonic()

    def save() -> None:
        with database:
            database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", unsaved)
        unsaved.clear()

    for item, result in computed:
        results[item] = result
        unsaved.append((keys[item], json.dumps(result)))
        if time.monotonic() - last_saved >= save_seconds:
            save()
            last_saved = time.monotonic()
    save()
    return results
