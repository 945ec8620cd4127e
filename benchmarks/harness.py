"""Options, real data, and the report."""

import json
import os
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import polars as pl

from ecqa.data.matching import match_tuples
from ecqa.data.questions import read_questions
from ecqa.errors import InputError
from ecqa.locations import cache_folder
from ecqa.models.settings import Schedule
from stages.params import Profile, load_profile

Figures = Mapping[str, object]
# Each library's own switch. They are read when it loads.
_AVX2_ALONE = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
}


@dataclass
class Setting:
    data: Path
    precision: Literal["auto", "fp32"]
    size: float
    params: Profile
    parts: Sequence[str] = ()

    def sized(self, count: int) -> int:
        return max(1, round(count * self.size))

    @cached_property
    def questions(self) -> pl.DataFrame:
        return read_questions(self.data, "corrected")[0]

    def tuples(self, split: str) -> pl.DataFrame:
        tuples = match_tuples(self.questions.filter(split=split), "corrected")
        return tuples.filter(pl.col("references").list.len() > 0)

    def schedule(self, like: Schedule, warmup_steps: int = 0) -> Schedule:
        """One epoch, at a profile's batch size and learning rate."""
        rates = like.model_dump(include={"batch_size", "learning_rate"})
        return Schedule(epochs=1, warmup_steps=warmup_steps, **rates)


def use_empty_cache(folder: Path) -> None:
    """Nothing is scored or replied in it, but what was downloaded and converted is there."""
    folder.mkdir(exist_ok=True)
    for name in ("jars", "int8", "examples"):
        (cache_folder() / name).mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(cache_folder() / name)
    os.environ["ECQA_CACHE"] = str(folder)


def run(benchmark: Callable[[Setting], Figures], parts: Sequence[str] = ()) -> None:
    """Print the figures, with JSON as the last line, and fail unless `agree` is true."""
    fetched = Path("data/cpu/raw")
    shared = Path(os.environ.get("ECQA_SHARED", "../shared"), "data")
    parser = ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("--data", type=Path, default=fetched if fetched.is_dir() else shared)
    parser.add_argument("--precision", choices=("auto", "fp32"), default="auto")
    parser.add_argument("--size", type=float, default=1, help="a factor on the amount of work")
    parser.add_argument("--json", action="store_true", help="print the line of JSON alone")
    parser.add_argument("--avx2", action="store_true", help="as on a processor with AVX2 alone")
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    if options.avx2 and not _AVX2_ALONE.items() <= os.environ.items():
        os.execve(sys.executable, sys.orig_argv, {**os.environ, **_AVX2_ALONE})
    try:
        if not options.data.is_dir():
            raise InputError("give a data folder with --data, or fetch one into data/cpu/raw")
        # The peers log to standard output.
        with redirect_stdout(sys.stderr):
            given = options.data, options.precision, options.size, load_profile("cpu")
            figures = benchmark(Setting(*given, options.only if parts else ()))
    except InputError as error:
        sys.exit(f"error: {error}")
    if not options.json:
        print(*(f"{name}: {value}" for name, value in figures.items()), sep="\n")
    print(json.dumps({"name": Path(sys.argv[0]).stem, **figures}))
    if not figures["agree"]:
        sys.exit("error: the results do not agree")
