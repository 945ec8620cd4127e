"""Tables of texts and their unit vectors, written and read a block at a time.

A table is one Parquet file, or a folder of numbered shards.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ecqa.errors import InputError

Matrix = NDArray[np.float32]
Block = tuple[Sequence[str], Matrix]

BLOCK_ROWS = 16_384
_SCHEMA = pa.schema(
    [("text", pa.string()), ("vector", pa.list_(pa.field("element", pa.float32())))]
)


def write_vectors(blocks: Iterable[Block], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with pq.ParquetWriter(path, _SCHEMA, use_dictionary=False, compression="none") as writer:
        for texts, matrix in blocks:
            offsets = np.arange(len(texts) + 1, dtype=np.int32) * matrix.shape[1]
            vectors = pa.ListArray.from_arrays(offsets, matrix.ravel())
            writer.write_table(pa.table([pa.array(texts, pa.string()), vectors], schema=_SCHEMA))


def shard_path(folder: Path, number: int) -> Path:
    return folder / f"{number:06}.parquet"


def read_matrices(path: Path) -> Iterator[Matrix]:
    for vectors in _read_column(path, "vector"):
        yield vectors.flatten().to_numpy().reshape(len(vectors), -1)


def read_vectors(path: Path) -> tuple[pl.Series, Matrix]:
    """A whole table, in memory."""
    texts = pl.Series(pa.concat_arrays(list(_read_column(path, "text"))))
    vectors = np.empty((len(texts), next(read_matrices(path)).shape[1]), np.float32)
    start = 0
    for matrix in read_matrices(path):
        vectors[start : start + len(matrix)] = matrix
        start += len(matrix)
    return texts, vectors


def texts_at(path: Path, rows: NDArray[np.int64]) -> pl.Series:
    """The texts of some rows, found without holding all the others."""
    wanted, places = np.unique(rows, return_inverse=True)
    found, first_row = [], 0
    for texts in _read_column(path, "text"):
        start, stop = wanted.searchsorted([first_row, first_row + len(texts)])
        found.append(texts.take(wanted[start:stop] - first_row))
        first_row += len(texts)
    return pl.Series(pa.concat_arrays(found)).gather(places)


def vectors_by_text(path: Path) -> dict[str, Matrix]:
    return {
        text: vector
        for texts, matrix in zip(_read_column(path, "text"), read_matrices(path), strict=True)
        for text, vector in zip(texts.to_pylist(), matrix, strict=True)
    }


def _read_column(path: Path, name: str) -> Iterator[pa.Array]:
    for shard in sorted(path.glob("*.parquet")) if path.is_dir() else [path]:
        with pq.ParquetFile(shard) as file:
            if not file.schema_arrow.equals(_SCHEMA):
                raise InputError(f"{shard}: a vectors table has the columns {_SCHEMA}")
            for group in range(file.num_row_groups):
                if len(column := file.read_row_group(group, [name])[name]):
                    yield column.combine_chunks()
