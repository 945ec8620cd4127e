"""What writing keys and values in place saves, in the decoding where it matters most."""

import time
from collections.abc import Sequence
from unittest.mock import patch

import torch
from transformers.cache_utils import DynamicLayer

from benchmarks.harness import Figures, Setting, run
from ecqa.data.matching import free_flow_rows
from ecqa.generation import continuation
from ecqa.generation.examples import Example
from ecqa.generation.generator import load_generator
from ecqa.generation.templates import (
    free_flow_examples,
    properties_by_question,
)
from ecqa.generation.tuning import tokens_in
from ecqa.models import device


def main(setting: Setting) -> Figures:
    tuples = setting.tuples("train")
    train = setting.questions.filter(split="train")
    paragraphs = free_flow_examples(
        free_flow_rows(train.join(tuples, on="id", how="semi"), "corrected"),
        properties_by_question(tuples, "references"),
    )
    return _growing_cache(setting, paragraphs)


@torch.no_grad()
def _growing_cache(setting: Setting, examples: Sequence[Example]) -> Figures:
    """Decoding steps for 128 rows. They repeat four prompts, as reading prompts is not timed."""
    working = device.find_device(setting.precision)
    generator = load_generator(setting.params.generator.model, working)
    encoded = generator.encode(examples)
    head = generator.output_weights(sorted(tokens_in(encoded))).to(working.dtype)
    rows = torch.arange(setting.sized(128), device=working.place)
    caches, seconds = [], [0.0, 0.0]
    with working.autocast():
        for layer in (continuation._GrowingLayer, DynamicLayer):
            with patch.object(continuation, "_GrowingLayer", layer):
                caches.append(continuation.Continuation(generator, encoded[:4]))
            caches[-1].keep(rows % 4)
            caches[-1].hidden = caches[-1].hidden[rows % 4]
        for _ in range(4):
            for side, cache in enumerate(caches):
                start = time.process_time()
                cache.append(generator.logits(cache.hidden, head).argmax(-1))
                seconds[side] += time.process_time() - start
    agree = torch.allclose(caches[0].hidden, caches[1].hidden, rtol=0.01, atol=0.01)
    return {**_times(*seconds), "agree": agree}


def _times(seconds: float, without: float) -> Figures:
    return {
        "seconds": round(seconds, 2),
        "seconds_without": round(without, 2),
        "saved": round(1 - seconds / without, 3),
    }


if __name__ == "__main__":
    run(main)
