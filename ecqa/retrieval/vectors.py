"""Tables of texts and their unit vectors, written and read a block at a time."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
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


def read_vectors(path: Path) -> Iterator[Block]:
    with pq.ParquetFile(path) as file:
        if not file.schema_arrow.equals(_SCHEMA):
            raise InputError(f"{path}: a vectors table has the columns {_SCHEMA}")
        for group in range(file.num_row_groups):
            table = file.read_row_group(group)
            if len(table):
                values = table["vector"].combine_chunks().flatten().to_numpy()
                yield table["text"].to_pylist(), values.reshape(len(table), -1)


def vectors_by_text(path: Path) -> dict[str, Matrix]:
    return {
        text: vector
        for texts, matrix in read_vectors(path)
        for text, vector in zip(texts, matrix, strict=True)
    }
