"""DeBERTa's attention for batches without padding, with its positions projected only once.

The library projects all 512 relative positions in every layer of every batch, and sets each
token against them all. A pair of 40 tokens has 79.
"""

import math
from typing import Any

import torch
from torch import nn
from torch.nn.functional import scaled_dot_product_attention


@torch.no_grad()
def keep_positions(encoder: Any) -> None:
    """Replace the attention of a DeBERTa-v3 encoder, for inference."""
    positions = encoder.get_rel_embedding()
    for layer in encoder.layer:
        layer.attention.self = _Attention(layer.attention.self, positions)


class _Attention(nn.Module):
    def __init__(self, original: Any, positions: torch.Tensor) -> None:
        super().__init__()
        self._heads = original.num_attention_heads
        self.query, self.key = original.query_proj, original.key_proj
        self.value = original.value_proj
        # The three terms are content to content, content to position, and position to content.
        self._scale = 1 / math.sqrt(3 * original.attention_head_size)
        self._position_keys = self._by_head(self.key(positions)).mT * self._scale
        self._position_queries = self._by_head(self.query(positions)).mT * self._scale

    def forward(
        self, states: torch.Tensor, *_: Any, relative_pos: torch.Tensor, **__: Any
    ) -> tuple[torch.Tensor, None]:
        query, key, value = (self._by_head(f(states)) for f in (self.query, self.key, self.value))
        count = self._position_keys.shape[-1]
        places = (relative_pos + count // 2).clamp(0, count - 1)
        first = int(places.min())
        used = slice(first, int(places.max()) + 1)
        index = (places - first).expand(*query.shape[:2], -1, -1)
        bias = _against(query, self._position_keys[..., used]).gather(-1, index)
        bias += _against(key, self._position_queries[..., used]).mT.gather(-2, index)
        mixed = scaled_dot_product_attention(query, key, value, bias, scale=self._scale)
        return mixed.transpose(1, 2).flatten(2), None

    def _by_head(self, states: torch.Tensor) -> torch.Tensor:
        return torch.unflatten(states, -1, (self._heads, -1)).transpose(-3, -2)


def _against(tokens: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    """One product for each head, as one for each row would copy both sides."""
    by_head = tokens.transpose(0, 1)
    return (by_head.flatten(1, 2) @ positions).view(*by_head.shape[:3], -1).transpose(0, 1)
