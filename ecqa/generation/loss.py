"""A batch's cross-entropy, computing nothing that no label needs."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch.nn import functional

from ecqa.generation.model import Generator
from ecqa.generation.packing import Pack, collate
from ecqa.models import processes


def summed_loss(
    generator: Generator, vocabulary: Sequence[int] | None, targets_only: bool
) -> Callable[[Sequence[Pack]], torch.Tensor]:
    """The function from a batch to its loss. A `vocabulary` narrows the softmax, and is frozen."""
    device = generator.device
    column_of = torch.arange(len(generator.tokenizer), device=device.place)

    def centred_head() -> torch.Tensor:
        return generator.output_weights(vocabulary) - generator.centre(vocabulary)

    frozen_head = None
    if vocabulary is not None:
        column_of[list(vocabulary)] = torch.arange(len(vocabulary), device=device.place)
        frozen_head = centred_head().detach().to(device.dtype)

    def loss_of(packs: Sequence[Pack]) -> torch.Tensor:
        own = processes.own_share(packs)
        # A process with no share must still take part in the backward pass.
        batch = collate(own or packs[:1], targets_only, device.place)
        head = centred_head() if frozen_head is None else frozen_head
        with device.autocast():
            hidden = generator.hidden_at(
                batch.sources, batch.tokens, batch.positions, batch.may_attend
            )
            logits = generator.logits(hidden, partial(functional.linear, weight=head))
        loss = functional.cross_entropy(logits.float(), column_of[batch.labels], reduction="sum")
        return processes.summed(loss * bool(own))

    return loss_of
