"""The fitted part of `accept`, as text: a name and its numbers on each line."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FILE = Path(__file__).with_name("coefficients.tsv")
Numbers = NDArray[np.float64]


class Coefficients(NamedTuple):
    # People's rating is linear in a claim's wording, and in its states after each of two texts.
    rating_base: Numbers
    rating_wording: Numbers
    rating_after_question: Numbers
    rating_after_references: Numbers
    # So are the log odds that it bears on its choice, which see no references.
    relevance_base: Numbers
    relevance_after_question: Numbers
    # The most that a refutation is worth.
    refutation: Numbers

    def as_text(self) -> str:
        lines = ((name, (f"{n:.5g}" for n in own)) for name, own in self._asdict().items())
        return "".join(f"{name}\t{' '.join(numbers)}\n" for name, numbers in lines)


@cache
def fitted() -> Coefficients:
    lines = (line.split("\t") for line in FILE.read_text("utf-8").splitlines())
    return Coefficients(**{name: np.array(numbers.split(), float) for name, numbers in lines})
