"""A batch of sequences that grow a token at a time, with their keys and values kept."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch.nn import functional
from transformers.cache_utils import Cache, DynamicLayer

from ecqa.generation.model import Encoded, Generator, Tokens

_CACHE_GROWTH = 24
# Prompts are read a few columns at a time, as the system allocates larger tensors afresh.
_TOKENS_AT_ONCE = {"cpu": 1536, "cuda": 32768}


class Continuation:
    """`hidden` has each row's last hidden state, from which its next token is chosen."""

    def __init__(self, generator: Generator, examples: Sequence[Encoded]) -> None:
        self._generator, self._columns = generator, _Columns()
        layer = partial(_Layer, self._columns, generator.device.dtype)
        self._cache = Cache(layer_class_to_replicate=layer)  # type: ignore[arg-type]
        # A question is read once for all its choices.
        openings = [example.opening for example in examples]
        distinct = {opening: row for row, opening in enumerate(dict.fromkeys(openings))}
        place = generator.device.place
        # Which of the cache's columns hold a token, and not padding.
        self._present = torch.zeros(len(openings), 0, dtype=torch.bool, device=place)
        if any(openings):
            self._present = self._present[: len(distinct)]
            self._read_all(list(distinct), spare=0)
            self.keep(torch.tensor([distinct[opening] for opening in openings], device=place))
        self._read_all([example.prompt for example in examples], _CACHE_GROWTH)

    def append(self, tokens: torch.Tensor) -> None:
        """One token for each row."""
        if self._columns.filled == self._columns.count:
            self._grow(_CACHE_GROWTH)
        self._read(tokens[:, None], torch.ones_like(tokens[:, None], dtype=torch.bool))

    def keep(self, rows: torch.Tensor) -> None:
        self._cache.batch_select_indices(rows)
        self._present = self._present[rows]

    def _grow(self, count: int) -> None:
        self._columns.count += count
        self._present = functional.pad(self._present, (0, count))

    def _read_all(self, rows: Sequence[Tokens], spare: int) -> None:
        width, place = max(map(len, rows)), self._present.device
        tokens = torch.tensor([(-1,) * (width - len(row)) + row for row in rows], device=place)
        self._grow(width + spare)
        for part in tokens.split(max(1, _TOKENS_AT_ONCE[place.type] // len(rows)), dim=1):
            self._read(part.clamp(min=0), part >= 0)

    def _read(self, tokens: torch.Tensor, present: torch.Tensor) -> None:
        rows, width = tokens.shape
        new = slice(self._columns.filled, self._columns.filled + width)
        self._present[:, new] = present
        columns = torch.arange(self._columns.count, device=tokens.device)
        asking = columns[new, None]
        # Padding attends to itself, as a row with nothing to attend to would be NaN.
        visible = (columns <= asking) & self._present[:, None, None, :] | (columns == asking)
        last = torch.arange(1, rows + 1, device=tokens.device) * width - 1
        positions = (self._present.cumsum(1) - 1).clamp(min=0)
        self.hidden = self._generator.hidden_at(
            last, tokens, positions[:, new], visible, (self._cache, positions)
        )
        self._columns.filled += width


class _Columns:
    """Of every layer's cache."""

    filled = count = 0


class _Layer(DynamicLayer):
    """Writes keys and values in place, where transformers copies them all at every step.

    It gives its empty columns too, which the mask hides: a product would first copy a slice.
    """

    def __init__(self, columns: _Columns, dtype: torch.dtype) -> None:
        super().__init__()
        self._columns, self._dtype = columns, dtype

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, *_: Any, **__: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if not self.is_initialized:
            self.is_initialized = True
            self._states = [own[:, :, :0].to(self._dtype) for own in (key_states, value_states)]
        if missing := self._columns.count - self._states[0].shape[2]:
            self._states = [functional.pad(own, (0, 0, 0, missing)) for own in self._states]
        keys, values = self._states
        new = slice(self._columns.filled, self._columns.filled + key_states.shape[2])
        keys[:, :, new], values[:, :, new] = key_states, value_states
        return keys, values

    def get_seq_length(self) -> int:
        return self._columns.filled

    def batch_select_indices(self, indices: torch.Tensor) -> None:
        self._states = [own.index_select(0, indices) for own in self._states]
