"""AIR's word vectors, from an encoder or a GloVe file."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from ecqa.models.settings import Precision
from ecqa.retrieval.glove import read_glove
from ecqa.retrieval.vectors import Block, Matrix


class WordVectors:
    """Loads its source when it is first asked. A term that a file lacks gets zeros."""

    def __init__(self, source: str, precision: Precision) -> None:
        self._source, self._precision = source, precision

    def blocks(self, terms: Sequence[str]) -> Iterable[Block]:
        """For a whole vocabulary, of which a file must hold some."""
        if Path(self._source).is_file():
            return [_rows_for(terms, read_glove(Path(self._source), terms))]
        return self._encode(terms)

    def by_term(self, terms: Sequence[str]) -> dict[str, Matrix]:
        """For a few terms at a time."""
        is_file = Path(self._source).is_file()
        blocks = [_rows_for(terms, self._whole_file)] if is_file else self._encode(terms)
        return {term: vector for block in blocks for term, vector in zip(*block, strict=True)}

    @cached_property
    def _whole_file(self) -> Block:
        return read_glove(Path(self._source), None)

    @cached_property
    def _encode(self) -> Callable[[Sequence[str]], Iterable[Block]]:
        # torch takes seconds to import.
        from ecqa.models.device import find_device
        from ecqa.retrieval.encoder import encode, load_encoder

        device = find_device(self._precision)
        return partial(encode, load_encoder(self._source, device), device=device)


def _rows_for(terms: Sequence[str], known: Block) -> Block:
    words, matrix = known
    row_of, width = {word: row for row, word in enumerate(words)}, matrix.shape[1]
    zeros = np.zeros(width, np.float32)
    rows = [matrix[row_of[term]] if term in row_of else zeros for term in terms]
    return terms, np.array(rows, np.float32).reshape(len(terms), width)
