"""A batch of sequences that grow a token at a time, with their keys and values kept."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import functional
from transformers.cache_utils import Cache, DynamicLayer

from ecqa.generation.model import Encoded, Generator, Tokens

_CACHE_GROWTH = 32


class Continuation:
    """`hidden` has each row's last hidden state, from which its next token is chosen."""

    def __init__(self, generator: Generator, examples: Sequence[Encoded]) -> None:
        self._generator = generator
        self._cache = Cache(layer_class_to_replicate=_GrowingLayer)
        # A question is read once for all its choices.
        openings = [example.opening for example in examples]
        distinct = {opening: row for row, opening in enumerate(dict.fromkeys(openings))}
        place = generator.device.place
        # Which of the cache's columns hold a token, and not padding.
        self._present = torch.zeros(len(openings), 0, dtype=torch.bool, device=place)
        if any(openings):
            self._present = self._present[: len(distinct)]
            self._read(*self._padded(list(distinct)))
            self.keep(torch.tensor([distinct[opening] for opening in openings], device=place))
        self._read(*self._padded([example.prompt for example in examples]))

    def append(self, tokens: torch.Tensor) -> None:
        """One token for each row."""
        self._read(tokens[:, None], torch.ones_like(tokens[:, None], dtype=torch.bool))

    def keep(self, rows: torch.Tensor) -> None:
        self._cache.batch_select_indices(rows)
        self._present = self._present[rows]

    def _padded(self, rows: Sequence[Tokens]) -> tuple[torch.Tensor, torch.Tensor]:
        width = max(map(len, rows))
        padded = [(-1,) * (width - len(row)) + row for row in rows]
        tokens = torch.tensor(padded, device=self._present.device)
        return tokens.clamp(min=0), tokens >= 0

    def _read(self, tokens: torch.Tensor, present: torch.Tensor) -> None:
        rows, width = tokens.shape
        self._present = torch.cat([self._present, present], dim=1)
        columns = torch.arange(self._present.shape[1], device=tokens.device)
        new = columns[-width:, None]
        # Padding attends to itself, as a row with nothing to attend to would be NaN.
        visible = (columns <= new) & self._present[:, None, None, :] | (columns == new)
        last = torch.arange(1, rows + 1, device=tokens.device) * width - 1
        positions = (self._present.cumsum(1) - 1).clamp(min=0)
        self.hidden = self._generator.hidden_at(last, tokens, positions, visible, self._cache)


class _GrowingLayer(DynamicLayer):
    """Writes keys and values in place, where transformers copies them all at every step."""

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, *_: Any, **__: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if not self.is_initialized:
            self.is_initialized, self.filled = True, 0
            self.store = torch.stack([key_states, value_states])[:, :, :, :0]
        start, self.filled = self.filled, self.filled + key_states.shape[2]
        if self.filled > self.store.shape[3]:
            missing = self.filled + _CACHE_GROWTH - self.store.shape[3]
            self.store = functional.pad(self.store, (0, 0, 0, missing))
        self.store[0, :, :, start : self.filled] = key_states
        self.store[1, :, :, start : self.filled] = value_states
        return self.store[0, :, :, : self.filled], self.store[1, :, :, : self.filled]

    def get_seq_length(self) -> int:
        return self.filled if self.is_initialized else 0

    def batch_select_indices(self, indices: torch.Tensor) -> None:
        self.store = self.store.index_select(1, indices)
