"""Where models run, and in which precision."""

import os
from dataclasses import dataclass

import torch

from ecqa.models.settings import Precision


@dataclass(frozen=True)
class Device:
    place: torch.device
    dtype: torch.dtype

    def autocast(self) -> torch.autocast:
        """Matrix products in the working precision, while weights stay in fp32."""
        return torch.autocast(self.place.type, torch.bfloat16, self.dtype == torch.bfloat16)

    def in_fp32(self) -> Device:
        return Device(self.place, torch.float32)

    def infers_in_int8(self, precision: Precision) -> bool:
        return precision == "auto" and self.place.type == "cpu" and has_instructions("avx2")

    @property
    def fastest_attention(self) -> str | None:
        """None leaves it to transformers, which takes the fused kernel if the model has it."""
        # On a CPU the fused kernel is slower than plain matrix products: in its backward pass,
        # and three times so for one new token of each row.
        return "eager" if self.place.type == "cpu" else None


def find_device(precision: Precision = "auto") -> Device:
    """A CUDA GPU if there is one, and bf16 only where the hardware has it: emulation is slow."""
    if torch.cuda.is_available():
        place, has_bf16 = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        # oneDNN keeps a kernel and its buffers for each shape, and few shapes come back.
        for cache_size in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(cache_size, "64")
        place, has_bf16 = "cpu", has_instructions("avx512_bf16", "amx_bf16")
    bf16 = has_bf16 and precision == "auto"
    return Device(torch.device(place), torch.bfloat16 if bf16 else torch.float32)


def has_instructions(*names: str) -> bool:
    """Any of these sets, unless oneDNN's own switch keeps it from using them."""
    capped = os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper() == "AVX2"
    return any(torch.cpu.get_capabilities().get(n) for n in names if n == "avx2" or not capped)
