"""What a generator reads and writes, and the file in which a trainer gets it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import polars as pl

_PARTS = "opening", "prompt", "target"
_PIECES = pl.List(pl.Struct({"text": pl.String, "marker": pl.Boolean}))


class Marker(Enum):
    """Structure is never spelled in text, so no text can pass for it."""

    BOS = "<BOS>"
    EOS = "<EOS>"
    BOP = "<BOP>"
    EOP = "<EOP>"


Pieces = tuple[str | Marker, ...]


@dataclass(frozen=True)
class Example:
    """A sequence in three parts. Neighbours with the same `opening` can share its tokens."""

    key: tuple[str, ...]
    opening: Pieces
    prompt: Pieces
    target: Pieces


def write_examples(by_split: Mapping[str, Sequence[Example]], path: Path) -> None:
    """Without their keys, so that nothing but the text can retrain a model."""
    examples = [(split, example) for split, own in by_split.items() for example in own]
    columns = {
        part: pl.Series([list(map(_stored, getattr(e, part))) for _, e in examples], dtype=_PIECES)
        for part in _PARTS
    }
    splits = pl.Series([split for split, _ in examples], dtype=pl.String)
    path.parent.mkdir(parents=True, exist_ok=True)
    pl.DataFrame({"split": splits, **columns}).write_parquet(path)


def read_examples(path: Path, split: str) -> list[Example]:
    rows = pl.read_parquet(path, glob=False).filter(split=split).select(_PARTS).iter_rows()
    return [Example((), *map(_pieces, parts)) for parts in rows]


def _stored(piece: str | Marker) -> dict[str, object]:
    if isinstance(piece, Marker):
        return {"text": piece.value, "marker": True}
    return {"text": piece, "marker": False}


def _pieces(stored: Sequence[Mapping[str, str]]) -> Pieces:
    return tuple(Marker(piece["text"]) if piece["marker"] else piece["text"] for piece in stored)
