"""Run a cross-encoder on pairs of texts, in batches that need no padding."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch

from ecqa.models.device import Device, find_device
from ecqa.models.settings import Precision
from ecqa.progress import notify
from ecqa.scoring.similarity import Pair

_BATCH_TOKENS = {"cpu": 384, "cuda": 4096}


def scoring_device(precision: Precision) -> Device:
    """int8 goes before a CPU's bf16, so that every x86 processor scores in one arithmetic."""
    device = find_device(precision)
    return Device(device.place, torch.int8) if device.infers_in_int8(precision) else device


def loaded_dtype(device: Device) -> torch.dtype:
    """Integers are made from fp32."""
    return torch.float32 if device.dtype == torch.int8 else device.dtype


@dataclass(frozen=True)
class Network:
    tokenizer: Any
    max_tokens: int
    device: Device
    # From the tokenizer's columns to a result for each row.
    forward: Callable[[dict[str, torch.Tensor]], torch.Tensor]

    def __call__(self, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Any]]:
        """In bf16, rounding varies with a batch's shape, so a pair's length decides that shape."""
        place, fixed_shapes = self.device.place, self.device.dtype == torch.bfloat16
        sides = map(list, zip(*pairs, strict=True))
        encoded = self.tokenizer(*sides, truncation=True, max_length=self.max_tokens)
        rows_by_length = defaultdict(list)
        for row, tokens in enumerate(encoded["input_ids"]):
            rows_by_length[len(tokens)].append(row)
        if cut := len(rows_by_length.get(self.max_tokens, ())):
            notify(f"{cut} of {len(pairs)} pairs were cut to the model's {self.max_tokens} tokens")

        def batches() -> Iterator[tuple[list[int], list[int]]]:
            for length, rows in rows_by_length.items():
                size = max(1, _BATCH_TOKENS[place.type] // length)
                for start in range(0, len(rows), size):
                    batch = rows[start : start + size]
                    yield batch, batch[:1] * (size - len(batch)) if fixed_shapes else []

        @torch.no_grad()
        def scored(batch: tuple[list[int], list[int]]) -> Iterable[tuple[Pair, Any]]:
            rows, filling = batch
            features = {
                name: torch.tensor([column[row] for row in rows + filling], device=place)
                for name, column in encoded.items()
            }
            return zip((pairs[row] for row in rows), self.forward(features).tolist(), strict=False)

        with _single_threads(torch.get_num_threads() if place.type == "cpu" else 1) as pool:
            yield from chain.from_iterable(pool.map(scored, batches()))


@contextmanager
def _single_threads(count: int) -> Iterator[Executor]:
    """A batch for each core is faster than all cores on each batch, which is small."""
    usual = torch.get_num_threads()
    pool = ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(usual)
