"""What the systems that decode share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from ecqa.generation.decoding import decode
from ecqa.generation.examples import Example
from ecqa.generation.generator import load_generator
from ecqa.generation.predictions import Decoded
from ecqa.generation.settings import Sampling, Seeds
from ecqa.generation.writer import Writer
from ecqa.models.checkpoints import resuming
from ecqa.models.device import find_device
from ecqa.models.settings import Precision
from ecqa.settings import Picked, at
from ecqa.systems.step import Context, DataProtocol

# From a seed to the examples to continue under it.
Prompts = Callable[[int], Sequence[Example]]


class Sampled(Picked):
    protocol: DataProtocol
    precision: Precision
    seeds: Annotated[Seeds, at("decoding.seeds")]
    sampling: Annotated[Sampling, at("decoding.sampling")]


def load_writer(
    context: Context,
    model: str | Path,
    precision: Precision,
    sampling: Sampling,
    max_tokens: int,
    seeds: Sequence[int] = (0,),
) -> Callable[[Prompts], Decoded]:
    writer = Writer(load_generator(model, find_device(precision)), precision)

    def write(prompts: Prompts) -> Decoded:
        runs = seeds[:1] if context.interactive else seeds
        jobs = [(seed, example) for seed in runs for example in prompts(seed)]
        if not context.work_key:
            return decode(writer, jobs, sampling, max_tokens)
        name, key = f"decode-{context.name}", context.work_key()
        with resuming(context.folder, name, key, writer.device) as checkpoint:
            return decode(writer, jobs, sampling, max_tokens, checkpoint)

    return write
