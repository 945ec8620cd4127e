"""Where models run, and in which precision."""

import ctypes
import os
import platform
import threading
import time
from dataclasses import dataclass
from functools import cache

import torch

from ecqa.models.settings import Precision

_TRIM_SECONDS = 20


@dataclass(frozen=True)
class Device:
    place: torch.device
    dtype: torch.dtype

    def autocast(self) -> torch.autocast:
        """Matrix products in the working precision, while weights stay in fp32."""
        return torch.autocast(self.place.type, torch.bfloat16, self.dtype == torch.bfloat16)

    def in_fp32(self) -> "Device":
        return Device(self.place, torch.float32)

    @property
    def training_attention(self) -> str | None:
        """None leaves it to transformers, which takes the fused kernel if the model has it."""
        # On a CPU the fused kernel's backward pass is slower than plain matrix products.
        return "eager" if self.place.type == "cpu" else None


def find_device(precision: Precision = "auto") -> Device:
    """A CUDA GPU if there is one, and bf16 only where the hardware has it: emulation is slow."""
    if torch.cuda.is_available():
        place, has_bf16 = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        _keep_freed_memory()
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


@cache
def _keep_freed_memory() -> None:
    """glibc returns large blocks to the kernel, so that every step faults its tensors in anew."""
    if platform.libc_ver()[0] != "glibc":
        return
    trim_threshold, mmap_max = -1, -4
    libc = ctypes.CDLL(None)
    libc.mallopt(trim_threshold, 2**31 - 1)
    libc.mallopt(mmap_max, 0)

    def return_holes() -> None:
        # Batches of many shapes fragment the heap, which left alone grows by gigabytes.
        while True:
            time.sleep(_TRIM_SECONDS)
            libc.malloc_trim(0)

    threading.Thread(target=return_holes, daemon=True).start()
