"""Score pairs with a cross-encoder, in batches that need no padding."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from typing import Any

import torch
from sentence_transformers import CrossEncoder

from ecqa.models.device import Device
from ecqa.models.pretrained import opening, require_agreement, supporting
from ecqa.progress import notify
from ecqa.scoring.similarity import Pair

_BATCH_TOKENS = {"cpu": 384, "cuda": 4096}
_TRIAL_PAIRS = [("fish swim", "fish swim"), ("a lake", "birds fly south"), ("a cat", "a pet")]
# A model trained by regression overshoots a little.
_OVERSHOOT = 0.1


def load_cross_encoder(name: str, device: Device) -> Any:
    """Refuses a model that gives no similarity, or that `score_pairs` would run wrongly."""
    with opening(name) as (source, pin):
        options = {"dtype": device.dtype}
        encoder = CrossEncoder(source, revision=pin, device=str(device.place), model_kwargs=options)
        config = encoder.config
        # Under any other architecture, the library adds a random head.
        trained = any(a.endswith("ForSequenceClassification") for a in config.architectures or ())
        if not trained or config.num_labels != 1:
            raise ValueError("it is not a cross-encoder trained to give one score")
        theirs = encoder.predict(_TRIAL_PAIRS, convert_to_tensor=True).float().cpu()
        if ((theirs - theirs.clamp(0, 1)).abs() > _OVERSHOOT).any():
            raise ValueError("its scores do not lie between 0 and 1")
        with supporting(config):
            score_of = dict(score_pairs(encoder, device, _TRIAL_PAIRS))
            ours = torch.tensor([score_of[pair] for pair in _TRIAL_PAIRS])
            rounding = 0.05 if device.dtype == torch.bfloat16 else 1e-3
            require_agreement("scores", ours, theirs.clamp(0, 1), rounding)
    return encoder


def score_pairs(
    encoder: Any, device: Device, pairs: Sequence[Pair]
) -> Iterable[tuple[Pair, float]]:
    """In bf16, rounding varies with a batch's shape, so a pair's length decides that shape."""
    place, fixed_shapes = device.place, device.dtype == torch.bfloat16
    tokenizer, limit = encoder.tokenizer, encoder.max_seq_length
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
        logits = encoder(features)["scores"].float()
        scores = encoder.activation_fn(logits).flatten().clamp(0, 1).tolist()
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
