"""What the decoding stages share."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ecqa.generation.decoding import Job, decode
from ecqa.generation.generator import load_generator
from ecqa.generation.predictions import Decoded
from ecqa.generation.settings import Sampling
from ecqa.generation.templates import Example
from ecqa.models import processes
from ecqa.models.device import find_device
from ecqa.models.hub import revision
from stages.params import Profile
from stages.resuming import resumable


def generate(
    params: Profile,
    folder: Path,
    name: str,
    model: str | Path,
    examples_by_seed: Mapping[int, Sequence[Example]],
    max_tokens: int,
) -> Decoded:
    device = find_device(params.precision)
    generator = load_generator(model, device)
    jobs: list[Job] = [(seed, e) for seed, examples in examples_by_seed.items() for e in examples]
    task = jobs, Sampling(**params.decoding.sampling.model_dump()), max_tokens
    with resumable(folder, f"decode-{name}", revision(model), device, task) as checkpoint:
        decoded = decode(generator, *task, checkpoint)
        processes.disband()
    return decoded
