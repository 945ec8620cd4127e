"""Linear layers in 8-bit integers, by the oneDNN kernels that come with torch on x86.

They are twice as fast as fp32, in a quarter of the memory. Sums of integers are exact, and each row
has its own scale, so a row's result depends neither on its batch nor on the instruction set.
"""

import math
from functools import cache
from typing import Self

import torch
from scipy.linalg import hadamard
from torch import nn

# Without VNNI, two products of a byte and a weight are added in 16 bits: 2 * 255 * 63 just fits.
_WEIGHT_LIMIT, _INPUT_LIMIT, _ZERO = 63, 127, 128
_ROTATED_TOGETHER = 32
# Stride, padding, dilation and groups. A 1x1 convolution keeps its weights packed, where oneDNN's
# matrix product packs them at each call, which makes a step of decoding four times slower.
_POINTWISE = ([1, 1], [0, 0], [1, 1], 1)
# The output's scale, zero and type, and no operation after it.
_AS_FLOATS = (1.0, 0, torch.float32, "none", (), "")


def has_int8(place: torch.device) -> bool:
    return place.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))


def quantized(weight: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """A layer's weights as integers, and a scale for each output."""
    rotated, scales = _rotated_with_scales(weight.detach().float(), _WEIGHT_LIMIT)
    return rotated.div_(scales).round_().to(torch.int8), scales.flatten()


class Int8Linear(nn.Module):
    def __init__(
        self, integers: torch.Tensor, scales: torch.Tensor, bias: torch.Tensor | None
    ) -> None:
        super().__init__()
        self.out_features, self.in_features = integers.shape
        self._packed = torch.ops.onednn.qconv_prepack(
            integers[:, :, None, None], scales, 1.0, _ZERO, *_POINTWISE
        )
        self._scales, self._zeros = scales, torch.zeros(len(scales), dtype=torch.long)
        self._bias = None if bias is None else bias.detach().float()

    @classmethod
    def of(cls, layer: nn.Linear) -> Self:
        return cls(*quantized(layer.weight), layer.bias)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scales = _rotated_with_scales(inputs.reshape(-1, self.in_features), _INPUT_LIMIT)
        # Casting rounds down.
        image = rows.div_(scales).add_(_ZERO + 0.5).to(torch.uint8)[None, None].permute(0, 3, 1, 2)
        weights = self._packed, self._scales, self._zeros, None
        sums = torch.ops.onednn.qconv_pointwise(
            image, 1.0, _ZERO, *weights, *_POINTWISE, *_AS_FLOATS
        )
        outputs: torch.Tensor = sums.permute(0, 2, 3, 1).reshape(len(rows), -1).mul_(scales)
        if self._bias is not None:
            outputs.add_(self._bias)
        return outputs.view(*inputs.shape[:-1], -1)


def to_int8(module: nn.Module) -> None:
    """Replace the linear layers within an fp32 module, for inference."""
    for name, layer in list(module.named_modules()):
        if type(layer) is nn.Linear:
            module.set_submodule(name, Int8Linear.of(layer))


def _rotated_with_scales(rows: torch.Tensor, limit: int) -> tuple[torch.Tensor, torch.Tensor]:
    """One rotation of inputs and weights keeps their products, and spreads out their outliers."""
    size = math.gcd(rows.shape[1], _ROTATED_TOGETHER)
    rotated = (rows.reshape(-1, size) @ _rotation(size)).view(rows.shape)
    largest = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True))
    return rotated, largest.clamp_(min=1e-20).div_(limit)


@cache
def _rotation(size: int) -> torch.Tensor:
    return torch.tensor(hadamard(size) / math.sqrt(size), dtype=torch.float32)
