"""Options, real data, timing in turns, and the report."""

import json
import os
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, Literal, TypeVar

import polars as pl

from ecqa.data.matching import match_tuples
from ecqa.data.questions import read_questions
from ecqa.errors import InputError
from stages.params import Profile, load_profile

Ours = TypeVar("Ours")
Peer = TypeVar("Peer")
Figures = Mapping[str, object]


@dataclass
class Setting:
    data: Path
    precision: Literal["auto", "fp32"]
    size: float
    params: Profile

    def sized(self, count: int) -> int:
        return max(1, round(count * self.size))

    @cached_property
    def questions(self) -> pl.DataFrame:
        return read_questions(self.data, "corrected")[0]

    def tuples(self, split: str) -> pl.DataFrame:
        tuples = match_tuples(self.questions.filter(split=split), "corrected")
        return tuples.filter(pl.col("references").list.len() > 0)


@dataclass
class Race(Generic[Ours, Peer]):
    """The mean seconds of a round, and what each side gave in the last."""

    our_seconds: float
    peer_seconds: float
    ours: Ours
    peer: Peer

    def figures(self, count: int, unit: str) -> Figures:
        return {
            "ratio": round(self.peer_seconds / self.our_seconds, 2),
            "unit": f"{unit} a second",
            "ours": round(count / self.our_seconds, 1),
            "peer": round(count / self.peer_seconds, 1),
        }


def race(
    ours: Callable[[], Callable[[], Ours]], peer: Callable[[], Callable[[], Peer]], rounds: int
) -> Race[Ours, Peer]:
    """Time the two in turns. Each side sets up, untimed, and returns the work to time."""
    our_seconds = peer_seconds = 0.0
    for _ in range(rounds):
        seconds, our_result = timed(ours())
        our_seconds += seconds / rounds
        seconds, peer_result = timed(peer())
        peer_seconds += seconds / rounds
    return Race(our_seconds, peer_seconds, our_result, peer_result)


def timed(work: Callable[[], Ours]) -> tuple[float, Ours]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def run(benchmark: Callable[[Setting], Figures]) -> None:
    """Print the figures, with JSON as the last line, and fail unless `agree` is true."""
    fetched = Path("data/cpu/raw")
    shared = Path(os.environ.get("ECQA_SHARED", "../shared"), "data")
    parser = ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("--data", type=Path, default=fetched if fetched.is_dir() else shared)
    parser.add_argument("--precision", choices=("auto", "fp32"), default="auto")
    parser.add_argument("--size", type=float, default=1, help="a factor on the amount of work")
    parser.add_argument("--json", action="store_true", help="print the line of JSON alone")
    options = parser.parse_args()
    try:
        if not options.data.is_dir():
            raise InputError("give a data folder with --data, or fetch one into data/cpu/raw")
        # The peers log to standard output.
        with redirect_stdout(sys.stderr):
            params = load_profile("cpu")
            figures = benchmark(Setting(options.data, options.precision, options.size, params))
    except InputError as error:
        sys.exit(f"error: {error}")
    if not options.json:
        print(*(f"{name}: {value}" for name, value in figures.items()), sep="\n")
    print(json.dumps({"name": Path(sys.argv[0]).stem, **figures}))
    if not figures["agree"]:
        sys.exit("error: the results do not agree")
