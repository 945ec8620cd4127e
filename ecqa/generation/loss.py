"""A batch's cross-entropy, computing nothing that no label needs."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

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
            logits = generator.logits(hidden, head)
        return processes.summed(_CrossEntropy.apply(logits, column_of[batch.labels]) * bool(own))

    return loss_of


class _CrossEntropy(torch.autograd.Function):
    """Summed. It makes one tensor the size of the logits, where torch's own makes five in fp32."""

    @staticmethod
    def forward(context: Any, logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        shares = logits.softmax(-1)
        labelled = torch.arange(len(labels), device=labels.device), labels
        label_shares = shares[labelled].float()
        shares[labelled] -= 1
        context.gradient = shares
        return -label_shares.clamp(min=torch.finfo(torch.float32).tiny).log().sum()

    @staticmethod
    def backward(context: Any, *upstream: torch.Tensor) -> tuple[torch.Tensor, None]:
        return context.gradient.mul_(upstream[0]), None
