"""Decoding for questions that come from a user, and have no ids to rely on."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ecqa.generation.decoding import decode
from ecqa.generation.generator import Generator
from ecqa.generation.predictions import Decoded
from ecqa.generation.settings import Sampling
from ecqa.generation.templates import Example
from ecqa.models.checkpoints import Checkpoint


class _Unsaved(Checkpoint):
    def load(self) -> None:
        return None


def decode_by_text(
    generator: Generator,
    examples: Sequence[Example],
    seed: int,
    sampling: Sampling,
    max_tokens: int,
) -> Decoded:
    """An example's text seeds its sampling, and its place in a file does not."""
    jobs = [(seed, replace(e, key=(repr(e.opening + e.prompt),))) for e in examples]
    decoded = decode(generator, jobs, sampling, max_tokens, _Unsaved(Path(), "", math.inf))
    return [(seed, e, texts) for e, (_, _, texts) in zip(examples, decoded, strict=True)]
