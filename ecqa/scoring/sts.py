"""Semantic similarity by a cross-encoder trained on STS-B."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from typing import Any

import torch
import transformers

from ecqa.models.device import find_device
from ecqa.models.hub import loading, locate, revision
from ecqa.models.settings import Precision
from ecqa.progress import notify
from ecqa.scoring.cache import cached
from ecqa.scoring.similarity import Pair

_BATCH_TOKENS = {"cpu": 384, "cuda": 4096}


class Sts:
    def __init__(self, model: str, precision: Precision) -> None:
        self._name, self._device = model, find_device(precision)
        arithmetic = f"{self._device.place.type}-{str(self._device.dtype).removeprefix('torch.')}"
        self.signature = f"sts|model:{locate(model)[0]}@{revision(model)}|on:{arithmetic}|version:2"

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        return cached(self.signature, pairs, self._compute)

    def load(self) -> tuple[Any, Any]:
        """The tokenizer and the model. A run that finds all its pairs cached never needs them."""
        source, pin = locate(self._name)
        with loading(self._name):
            tokenizer = transformers.AutoTokenizer.from_pretrained(source, revision=pin)
            model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
                source, revision=pin, dtype=self._device.dtype, output_loading_info=True
            )
            if model.config.num_labels != 1 or report["missing_keys"]:
                raise ValueError("it is not a cross-encoder trained to give one score")
        if model.config.model_type in ("bert", "roberta"):
            # The score reads the first token alone, so the last feed-forward layer skips the rest.
            last_attention = model.base_model.encoder.layer[-1].attention.output
            last_attention.register_forward_pre_hook(lambda _, xs: tuple(x[:, :1] for x in xs))
        return tokenizer, model.to(self._device.place).eval()

    def _compute(self, pairs: Sequence[Pair]) -> Iterable[tuple[Pair, float]]:
        """In bf16, rounding varies with a batch's shape, so a pair's length decides that shape."""
        tokenizer, model = self.load()
        place, fixed_shapes = self._device.place, self._device.dtype == torch.bfloat16
        limit = min(tokenizer.model_max_length, model.config.max_position_embeddings)
        encoded = tokenizer(*map(list, zip(*pairs, strict=True)), truncation=True, max_length=limit)
        rows_by_length = defaultdict(list)
        for row, tokens in enumerate(encoded["input_ids"]):
            rows_by_length[len(tokens)].append(row)
        if cut := len(rows_by_length.get(limit, ())):
            notify(f"{cut} of {len(pairs)} pairs were cut to the STS model's {limit} tokens")

        def batches() -> Iterator[tuple[list[int], list[int]]]:
            for length, rows in rows_by_length.items():
                size = max(1, _BATCH_TOKENS[place.type] // length)
                for start in range(0, len(rows), size):
                    batch = rows[start : start + size]
                    yield batch, batch[:1] * (size - len(batch)) if fixed_shapes else []

        @torch.no_grad()
        def scored(batch: tuple[list[int], list[int]]) -> Iterable[tuple[Pair, float]]:
            rows, filling = batch
            features = {
                name: torch.tensor([column[row] for row in rows + filling], device=place)
                for name, column in encoded.items()
            }
            scores = model(**features).logits[:, 0].float().sigmoid().tolist()
            return zip((pairs[row] for row in rows), scores, strict=False)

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
