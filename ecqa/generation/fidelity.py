"""Compare packed training and cached decoding with a model's own forward pass."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from ecqa.generation.continuation import Continuation
from ecqa.generation.examples import Example, Marker
from ecqa.generation.masks import has_window
from ecqa.generation.model import Encoded, Generator
from ecqa.generation.packing import collate, pack
from ecqa.models.pretrained import require_agreement

# Two share an opening, and the lengths differ, so that there is packing and there is padding.
_EXAMPLES = [
    Example((), (Marker.BOS, " fish swim in"), (" a deep blue",), (" lake", Marker.EOS)),
    Example((), (Marker.BOS, " fish swim in"), (" the",), (" sea", Marker.EOS)),
    Example((), (Marker.BOS,), (" birds",), (" fly", Marker.EOS)),
]
_SHORT_WINDOW = 4


@torch.no_grad()
def require_fidelity(generator: Generator) -> None:
    generator = replace(generator, device=generator.device.in_fp32())
    examples = [replace(e, target=e.target[:2]) for e in generator.encode(_EXAMPLES)]
    vocabulary = sorted({token for e in examples for token in e.opening + e.prompt + e.target})
    head = generator.output_weights(vocabulary) - generator.centre(vocabulary)
    with _short_window(generator.model.config):
        theirs = _centred(_own_logits(generator, examples)[:, vocabulary])
        for what, path in (("training logits", _packed), ("decoding logits", _cached)):
            ours = generator.logits(path(generator, examples), lambda hidden: hidden @ head.T)
            require_agreement(what, _centred(ours), theirs)


def _own_logits(generator: Generator, examples: Sequence[Encoded]) -> torch.Tensor:
    """For both target tokens of each example in turn, as the two paths below give them."""
    rows = [torch.tensor(e.opening + e.prompt + e.target[:1]) for e in examples]
    tokens = pad_sequence(rows, batch_first=True).to(generator.device.place)
    logits = generator.model(input_ids=tokens, use_cache=False).logits
    return torch.cat([own[: len(row)][-2:] for own, row in zip(logits, rows, strict=True)])


def _packed(generator: Generator, examples: Sequence[Encoded]) -> torch.Tensor:
    batch = collate(pack(examples, len(examples)), True, generator.device.place)
    return generator.hidden_at(batch.sources, batch.tokens, batch.positions, batch.may_attend)


def _cached(generator: Generator, examples: Sequence[Encoded]) -> torch.Tensor:
    continuation = Continuation(generator, examples)
    first = continuation.hidden
    continuation.append(torch.tensor([e.target[0] for e in examples], device=first.device))
    return torch.stack([first, continuation.hidden], dim=1).flatten(0, 1)


def _centred(logits: torch.Tensor) -> torch.Tensor:
    return logits - logits.mean(-1, keepdim=True)


@contextmanager
def _short_window(config: Any) -> Iterator[None]:
    """The texts must outrun the window, to show that it is applied in the right layers."""
    if not has_window(config):
        yield
        return
    window, config.sliding_window = config.sliding_window, _SHORT_WINDOW
    try:
        yield
    finally:
        config.sliding_window = window
