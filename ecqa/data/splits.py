"""Train, val and test: who is in which, and stable subsets of them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

SPLITS = ("train", "val", "test")


def shuffled(keys: Iterable[str], seed: int = 0) -> list[str]:
    """Distinct keys in a random order that depends on neither their order nor any library."""
    return sorted(set(keys), key=lambda key: hashlib.sha256(f"{seed} {key}".encode()).digest())


def random_splits(ids: Iterable[str], seed: int) -> dict[str, list[str]]:
    """The paper's 70:10:20."""
    order = shuffled(ids, seed)
    val_start, test_start = round(0.7 * len(order)), round(0.8 * len(order))
    parts = order[:val_start], order[val_start:test_start], order[test_start:]
    return dict(zip(SPLITS, parts, strict=True))


def without_overlap(splits: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Keep an id only in the latest split that names it."""
    latest = {id_: split for split in SPLITS for id_ in splits[split]}
    return {split: [id_ for id_ in splits[split] if latest[id_] == split] for split in SPLITS}


def in_split(table: pl.DataFrame, split: str, max_questions: int | None = None) -> pl.DataFrame:
    """The rows of a split, or of the same random part of it in every table."""
    return some_questions(table.filter(pl.col("split") == split), max_questions)


def some_questions(table: pl.DataFrame, count: int | None) -> pl.DataFrame:
    """The rows of so many random questions, or of all. A smaller part lies within a larger."""
    if count is None:
        return table
    return table.filter(pl.col("id").is_in(shuffled(table["id"])[:count]))
