"""Decoding for questions that come from a user, and have no ids to rely on."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ecqa.generation.decoding import decode
from ecqa.generation.generator import Generator
from ecqa.generation.predictions import Decoded
from ecqa.generation.sampling import Sampling
from ecqa.generation.templates import Example
from ecqa.models.checkpoints import Checkpoint


class _Unsaved(Checkpoint):
    def load(self) -> None:
        return None


def decode_by_text(
    generator: Generator,
    examples: Sequence[Example],
    seeds: Sequence[int],
    sampling: Sampling,
    max_tokens: int,
) -> Decoded:
    """Each example with each seed. Its text seeds it too, and its place in a file does not."""
    runs = [(seed, example) for example in examples for seed in seeds]
    jobs = [(seed, replace(e, key=(repr(e.opening + e.prompt),))) for seed, e in runs]
    decoded = decode(generator, jobs, sampling, max_tokens, _Unsaved(Path(), "", math.inf))
    return [(*run, texts) for run, (_, _, texts) in zip(runs, decoded, strict=True)]
