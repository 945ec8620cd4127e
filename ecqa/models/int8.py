"""Linear layers in 8-bit integers, by the oneDNN kernels that come with torch on x86.

They are twice as fast as floats, in a quarter of the memory. Integer sums are exact, and each row
has its own scale, so a row's result does not depend on its batch.
"""

import math
import threading
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, Self

import torch
from scipy.linalg import hadamard
from torch import nn
from transformers.pytorch_utils import Conv1D

from ecqa.models.device import has_instructions


class Limits(NamedTuple):
    """Without VNNI, two products are added in 16 bits, so one side must do with 7."""

    weight: int
    # An input is stored as a byte, above a zero of this limit plus one.
    input: int


# A language model's next token suffers most from rounding its inputs.
FINE_INPUTS = Limits(weight=63, input=127)
# A mean score suffers from rounding the weights, as every row is then off in the same way.
FINE_WEIGHTS = Limits(weight=127, input=63)
_ROTATED_TOGETHER = 32
# Stride, padding, dilation and groups.
_POINTWISE = ([1, 1], [0, 0], [1, 1], 1)
# The output's scale, zero and type, and no operation after it.
_AS_FLOATS = (1.0, 0, torch.float32, "none", (), "")
# From rows of bytes to their sums, scaled for each output.
_Product = Callable[[torch.Tensor], torch.Tensor]
_last = threading.local()


def quantized(
    weight: torch.Tensor, limits: Limits = FINE_INPUTS
) -> tuple[torch.Tensor, torch.Tensor]:
    """A layer's weights as integers, and a scale for each output."""
    rotated, scales = _rotated_with_scales(weight, limits.weight)
    return rotated.div_(scales).round_().to(torch.int8), scales.flatten()


class Int8Linear(nn.Module):
    def __init__(
        self,
        integers: torch.Tensor,
        scales: torch.Tensor,
        bias: torch.Tensor | None,
        limits: Limits = FINE_INPUTS,
    ) -> None:
        super().__init__()
        self.out_features, self.in_features = integers.shape
        newer = has_instructions("avx512_bw", "avx_vnni")
        self._product = (_by_matrix if newer else _by_convolution)(
            integers, scales, limits.input + 1
        )
        self._limit = limits.input
        self._bias = None if bias is None else bias.detach().float()

    @classmethod
    def of(cls, layer: nn.Linear | Conv1D, limits: Limits = FINE_INPUTS) -> Self:
        # GPT-2's own kind of linear layer keeps its weights transposed.
        weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
        return cls(*quantized(weight, limits), layer.bias, limits)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scales = _as_bytes(inputs, self._limit)
        sums = self._product(rows)
        if self._bias is None:
            sums.mul_(scales)
        else:
            torch.addcmul(self._bias, sums, scales, out=sums)
        return sums.view(*inputs.shape[:-1], -1)


def to_int8(module: nn.Module, limits: Limits = FINE_INPUTS) -> None:
    """Replace the linear layers within an fp32 module, for inference."""
    for name, layer in list(module.named_modules()):
        if type(layer) is nn.Linear or isinstance(layer, Conv1D):
            module.set_submodule(name, Int8Linear.of(layer, limits))


def _by_matrix(integers: torch.Tensor, scales: torch.Tensor, zero: int) -> _Product:
    packed = torch.ops.onednn.qlinear_prepack(integers, None)
    zeros = torch.zeros_like(scales).long()
    return lambda rows: torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, zero, packed, scales, zeros, None, *_AS_FLOATS
    )


def _by_convolution(integers: torch.Tensor, scales: torch.Tensor, zero: int) -> _Product:
    """With AVX2 alone, oneDNN's matrix product packs the weights at each call, which makes a step
    of decoding four times slower. With newer instructions, its 1x1 convolution does so."""
    kernels, zeros = integers[:, :, None, None], torch.zeros_like(scales).long()
    packed = torch.ops.onednn.qconv_prepack(kernels, scales, 1.0, zero, *_POINTWISE)

    def product(rows: torch.Tensor) -> torch.Tensor:
        image = rows[None, None].permute(0, 3, 1, 2)
        sums: torch.Tensor = torch.ops.onednn.qconv_pointwise(
            image, 1.0, zero, packed, scales, zeros, None, *_POINTWISE, *_AS_FLOATS
        )
        return sums.permute(0, 2, 3, 1).reshape(len(rows), -1)

    return product


def _as_bytes(inputs: torch.Tensor, limit: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Queries, keys and values are made from one tensor in turn, so the last result is kept."""
    # An inference tensor does not count its changes.
    version = object() if inputs.is_inference() else (inputs._version, limit)
    if getattr(_last, "inputs", None) is not inputs or _last.version != version:
        rows, scales = _rotated_with_scales(inputs.reshape(-1, inputs.shape[-1]), limit)
        # Casting rounds down. It is twice as fast in two steps.
        torch.addcdiv(rows.new_full(rows.shape[1:], limit + 1.5), rows, scales, out=rows)
        _last.inputs, _last.version, _last.result = inputs, version, (rows.int().byte(), scales)
    result: tuple[torch.Tensor, torch.Tensor] = _last.result
    return result


def _rotated_with_scales(rows: torch.Tensor, limit: int) -> tuple[torch.Tensor, torch.Tensor]:
    """One rotation of inputs and weights keeps their products, and spreads out their outliers."""
    size = math.gcd(rows.shape[1], _ROTATED_TOGETHER)
    # oneDNN is twice as fast at this as MKL.
    parts = rows.detach().float().reshape(-1, size), _rotation(size)
    rotated = torch.ops.mkldnn._linear_pointwise(*parts, None, "none", (), "").view(rows.shape)
    largest = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True))
    return rotated, largest.clamp_(min=1e-20).div_(limit)


@cache
def _rotation(size: int) -> torch.Tensor:
    return torch.tensor(hadamard(size) / math.sqrt(size), dtype=torch.float32)
