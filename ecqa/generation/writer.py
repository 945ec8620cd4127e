"""A generator made ready to decode: in 8 bits on x86, after which it can no longer train."""

from collections.abc import Sequence
from functools import partial

import torch
from torch.nn import functional

from ecqa.generation.model import Generator, Head
from ecqa.generation.sampling import largest
from ecqa.models.int8 import Int8Linear, quantized, to_int8
from ecqa.models.settings import Precision

# The system allocates a larger tensor afresh each time.
_LOGITS_AT_ONCE = 6_000_000
_TYPICAL_TEXT = (
    "Where would you keep a spare blanket? A closet is a small room in which people store things, "
    "and an oven is not: it gets hot, so that bread, meat or fish can be cooked in it."
)


class Writer:
    @torch.no_grad()
    def __init__(self, generator: Generator, precision: Precision) -> None:
        self.generator, self.device = generator, generator.device
        vocabulary = generator.vocabulary or list(range(len(generator.tokenizer)))
        self.known = set(vocabulary)
        self._tokens = torch.tensor(vocabulary, device=self.device.place)
        self._centre = generator.centre(vocabulary)
        if self.device.infers_in_int8(precision):
            self._head = _int8_head(self._weights(vocabulary), _typical_states(generator))
            to_int8(generator.layers)
        else:
            self._head = self.head_for(vocabulary)

    def head_for(self, tokens: Sequence[int]) -> Head:
        return partial(functional.linear, weight=self._weights(tokens).to(self.device.dtype))

    def likeliest(self, hidden: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
        """Each row's largest logits among the known tokens, and those tokens."""
        parts = hidden.split(max(1, _LOGITS_AT_ONCE // len(self._tokens)))
        found = [largest(self.generator.logits(part, self._head), count) for part in parts]
        logits, columns = map(torch.cat, zip(*found, strict=True))
        return logits, self._tokens[columns]

    def _weights(self, tokens: Sequence[int]) -> torch.Tensor:
        return self.generator.output_weights(tokens) - self._centre


def _typical_states(generator: Generator) -> torch.Tensor:
    tokens = generator.tokenizer.encode(_TYPICAL_TEXT)[: generator.room]
    states: torch.Tensor = generator.model.base_model(torch.tensor([tokens])).last_hidden_state
    # A text's first state is unlike any other.
    return states[0, 1:]


def _int8_head(weights: torch.Tensor, states: torch.Tensor) -> Head:
    """A few of GPT-2's last dimensions are a hundred times the rest, and would take all 8 bits.

    So the weights take over half of each dimension's size, as in SmoothQuant (Xiao et al., 2023).
    """
    sizes, weight_sizes = (own.square().mean(0).sqrt() + 1e-8 for own in (states, weights))
    shares = (sizes / weight_sizes).sqrt()
    layer = Int8Linear(*quantized(weights * shares), None)
    return lambda hidden: layer(hidden / shares)
