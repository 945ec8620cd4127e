"""Batches with little padding, in which a question's tuples share its tokens."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from ecqa.generation.model import Encoded
from ecqa.models.batching import batches_by_length

# Examples with the same opening, laid in one row and kept apart by the attention mask.
Pack = list[Encoded]

_PACK_TOKENS = 128
_SHARED_PACK_TOKENS = 384


@dataclass(frozen=True)
class PackedBatch:
    tokens: torch.Tensor
    positions: torch.Tensor
    may_attend: torch.Tensor
    # Flat indices of the tokens whose next token counts in the loss, and those next tokens.
    sources: torch.Tensor
    labels: torch.Tensor


def pack(examples: Sequence[Encoded], batch_size: int) -> list[Pack]:
    """Group neighbours. Rows stay short, as attention costs the square of their length."""
    packs: list[Pack] = []
    for example in examples:
        limit = _SHARED_PACK_TOKENS if example.opening else _PACK_TOKENS
        if (
            packs
            and packs[-1][0].opening == example.opening
            and len(packs[-1]) < batch_size
            and _length([*packs[-1], example]) <= limit
        ):
            packs[-1].append(example)
        else:
            packs.append([example])
    return packs


def batches_of(packs: Sequence[Pack], batch_size: int, chance: random.Random) -> list[list[Pack]]:
    """Batches of about `batch_size` examples."""
    per_batch = max(1, round(batch_size * len(packs) / sum(map(len, packs))))
    return batches_by_length(packs, per_batch, _length, chance)


def collate(packs: Sequence[Pack], targets_only: bool, place: torch.device) -> PackedBatch:
    width = max(map(_length, packs))
    tokens, positions, owners = [], [], []
    sources: list[int] = []
    labels: list[int] = []
    for row, examples in enumerate(packs):
        opening = examples[0].opening
        row_tokens, row_positions = list(opening), list(range(len(opening)))
        row_owners = [0] * len(opening)
        for owner, example in enumerate(examples, 1):
            own = example.prompt + example.target
            columns = [*range(len(opening)), *range(len(row_tokens), len(row_tokens) + len(own))]
            first = len(opening + example.prompt) if targets_only else 1
            sources += [row * width + column for column in columns[first - 1 : -1]]
            labels += (opening + own)[first:]
            row_tokens += own
            row_positions += range(len(opening), len(opening) + len(own))
            row_owners += [owner] * len(own)
        padding = width - len(row_tokens)
        tokens.append(row_tokens + [0] * padding)
        positions.append(row_positions + [0] * padding)
        owners.append(row_owners + [-1] * padding)

    def tensor(values: object) -> torch.Tensor:
        return torch.tensor(values, device=place)

    seen, seeing = tensor(owners)[:, None, None, :], tensor(owners)[:, None, :, None]
    may_attend = ((seen == seeing) | (seen == 0)).tril()
    return PackedBatch(
        tensor(tokens), tensor(positions), may_attend, tensor(sources), tensor(labels)
    )


def count_labels(examples: Sequence[Encoded], targets_only: bool) -> int:
    if targets_only:
        return sum(len(example.target) for example in examples)
    return sum(len(e.opening) + len(e.prompt) + len(e.target) - 1 for e in examples)


def _length(examples: Pack) -> int:
    return len(examples[0].opening) + sum(len(e.prompt) + len(e.target) for e in examples)
