"""Attention for many replies in one sequence, with the keys and values they share held once.

Each question is worked out apart, so its replies do not depend on the others in its batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.nn import functional
from transformers import AttentionInterface

from ecqa.generation.masks import masks_for

ATTENTION = "ecqa_shared"
# The owner of the tokens that all of a question's replies see.
EVERYONE = -1
_PADDING = -2
# States are padded to a multiple of this, and used whole: oneDNN would copy a slice of them.
_GROWTH = 16


@dataclass
class Memory:
    """The tokens that the model has read of one question, after those of `earlier`."""

    earlier: Memory | None = None
    # Each token's place in its own chat, and the number of that chat.
    positions: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    # The last tokens, which the model has yet to read.
    unread: list[int] = field(default_factory=list)
    # By layer: keys and values, heads, tokens, and their dimensions.
    states: dict[int, torch.Tensor] = field(default_factory=dict)
    _masks: Any = None

    def add(self, tokens: Sequence[int], start: int, owner: int = EVERYONE) -> None:
        self.unread += tokens
        self.positions += range(start, start + len(tokens))
        self.owners += [owner] * len(tokens)

    def prepare_masks(self, config: Any, place: torch.device, dtype: torch.dtype) -> None:
        parts = [self.earlier, self] if self.earlier else [self]
        positions = torch.tensor([p for own in parts for p in _padded(own.positions)])
        owners = torch.tensor([owner for own in parts for owner in _padded(own.owners)])
        new = slice(-len(self.unread), None)
        asking, asked_at = (
            torch.tensor(own[new])[:, None] for own in (self.owners, self.positions)
        )
        visible = ((owners == EVERYONE) | (owners == asking)) & (positions <= asked_at)
        given = visible[None, None], asked_at.T, positions[None]
        may_attend, attending, attended = (own.to(place) for own in given)
        self._masks = masks_for(config, may_attend, attending, attended, dtype)

    def attend(
        self, module: Any, queries: torch.Tensor, new: torch.Tensor, cap: float | None
    ) -> torch.Tensor:
        layer, (heads, count, size) = module.layer_idx, queries.shape
        self._store(layer, new)
        parts = [self.earlier, self] if self.earlier else [self]
        states = [part.states[layer] for part in parts]
        # Heads that share their keys become rows of one product, so that no key is copied.
        queries = queries.reshape(new.shape[1], -1, size)
        scores = torch.cat([queries @ own[0].mT for own in states], dim=-1)
        if cap:
            scores = scores.div_(cap).tanh_().mul_(cap)
        masks = self._masks
        mask = masks[module.config.layer_types[layer]] if isinstance(masks, dict) else masks
        scores.view(heads, count, -1).add_(mask[0])
        weights = scores.softmax(-1).split([own.shape[2] for own in states], -1)
        mixed = weights[0] @ states[0][1]
        if self.earlier:
            mixed.baddbmm_(weights[1], states[1][1])
        result: torch.Tensor = mixed.view(heads, count, -1).transpose(0, 1)
        return result

    def _store(self, layer: int, new: torch.Tensor) -> None:
        stored, end = self.states.get(layer, new[:, :, :0]), len(self.positions)
        if end > stored.shape[2]:
            stored = functional.pad(stored, (0, 0, 0, end + -end % _GROWTH - stored.shape[2]))
        stored[:, :, end - new.shape[2] : end] = new
        self.states[layer] = stored


def _padded(values: list[int]) -> list[int]:
    return values + [_PADDING] * (-len(values) % _GROWTH)


def read(model: Any, memories: Sequence[Memory], wanted: Sequence[int]) -> torch.Tensor:
    """Let the model read all unread tokens in turn, and give its logits at the `wanted` ones."""
    for memory in memories:
        memory.prepare_masks(model.config.get_text_config(), model.device, model.attention_dtype)

    def row(values: Sequence[int]) -> torch.Tensor:
        return torch.tensor([values], dtype=torch.long, device=model.device)

    logits: torch.Tensor = model(
        input_ids=row([token for memory in memories for token in memory.unread]),
        position_ids=row([p for own in memories for p in own.positions[-len(own.unread) :]]),
        logits_to_keep=row(wanted)[0],
        use_cache=False,
        memories=memories,
        attention_dtype=model.attention_dtype,
    ).logits[0]
    for memory in memories:
        memory.unread.clear()
    return logits


def _attention(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: object,
    *,
    memories: Sequence[Memory],
    attention_dtype: torch.dtype,
    scaling: float | None = None,
    softcap: float | None = None,
    **_: object,
) -> tuple[torch.Tensor, None]:
    sizes = [len(memory.unread) for memory in memories]
    scaled = query[0] * (scaling or query.shape[-1] ** -0.5)
    queries = scaled.to(attention_dtype).split(sizes, dim=1)
    states = torch.cat([key, value]).to(attention_dtype).split(sizes, dim=2)
    parts = zip(memories, queries, states, strict=True)
    mixed = torch.cat([own.attend(module, q, new, softcap) for own, q, new in parts])
    return mixed[None].to(query.dtype), None


AttentionInterface.register(ATTENTION, _attention)
