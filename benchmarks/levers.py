"""What each hand-written fast path saves, on the `cpu` profile's work where it matters most."""

import random
import resource
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from unittest.mock import patch

import torch
from transformers.cache_utils import DynamicLayer

from benchmarks.harness import Figures, Setting, run
from ecqa.data.matching import free_flow_rows
from ecqa.generation import continuation, loss
from ecqa.generation.examples import Example
from ecqa.generation.generator import load_generator
from ecqa.generation.packing import Pack, batches_of, pack
from ecqa.generation.templates import (
    free_flow_examples,
    properties_by_question,
)
from ecqa.generation.tuning import freeze, tokens_in
from ecqa.models import device

Step = Callable[[], float]


def main(setting: Setting) -> Figures:
    tuples = setting.tuples("train")
    train = setting.questions.filter(split="train")
    paragraphs = free_flow_examples(
        free_flow_rows(train.join(tuples, on="id", how="semi"), "corrected"),
        properties_by_question(tuples, "references"),
    )
    levers = {
        "growing_cache": _growing_cache(setting, paragraphs),
        "allocator": _allocator(setting, paragraphs),
    }
    return {**levers, "agree": all(lever["agree"] for lever in levers.values())}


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


def _training(setting: Setting, examples: Sequence[Example], size: int, steps: int) -> list[Step]:
    """At a learning rate of 0, so that a step gives the same loss twice."""
    recipe = setting.params.generator
    generator = load_generator(recipe.model, device.find_device(setting.precision), training=True)
    freeze(generator, recipe)
    encoded = generator.encode(examples)
    loss_of = loss.summed_loss(generator, sorted(tokens_in(encoded)), recipe.loss == "targets")
    optimizer = torch.optim.AdamW(generator.model.parameters(), 0, fused=True)

    def step(batch: Sequence[Pack]) -> float:
        total = loss_of(batch)
        total.backward()
        torch.nn.utils.clip_grad_norm_(generator.model.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        return total.item()

    batches = batches_of(pack(encoded, size), size, random.Random(0))
    return [partial(step, batch) for batch in batches[: setting.sized(steps)]]


def _allocator(setting: Setting, examples: Sequence[Example]) -> Figures:
    """Its settings last as long as a process, so each gets its own."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        runs = {
            name: pool.submit(_train_under, name, setting, examples).result()
            for name in ("glibc", "mallopt", "mallopt_and_thread")
        }
    return {**runs, "agree": len({figures["loss"] for figures in runs.values()}) == 1}


def _train_under(allocator: str, setting: Setting, examples: Sequence[Example]) -> Figures:
    if allocator == "glibc":
        patch.object(device, "_keep_freed_memory").start()
    elif allocator == "mallopt":
        patch.object(device, "_TRIM_SECONDS", 10**6).start()
    steps = _training(setting, examples, setting.params.xgf.batch_size, steps=14)
    before = resource.getrusage(resource.RUSAGE_SELF)
    total = sum(step() for step in steps)
    after = resource.getrusage(resource.RUSAGE_SELF)
    return {
        "user_seconds": round(after.ru_utime - before.ru_utime, 1),
        "kernel_seconds": round(after.ru_stime - before.ru_stime, 1),
        "peak_gib": round(after.ru_maxrss / 2**20, 2),
        "loss": round(total),
    }


if __name__ == "__main__":
    run(main)
