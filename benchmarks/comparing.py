"""Score variants of a system on a part of val, for the tables of what each idea adds."""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import ASKED, FREE_FLOW, QUESTIONS, TUPLES
from ecqa.errors import InputError
from ecqa.report.markdown import table
from ecqa.scoring.results import Result, compared, evaluate
from ecqa.scoring.stored import stored_system
from stages.metrics import metric_of
from stages.params import Profile, load_profile

METRICS = "accept", "sts", "meteor", "novel"


def run_on_profile(main: Callable[[Profile, Path], None]) -> None:
    """With the parameters and the folder of the profile that the command names."""
    try:
        main(load_profile(sys.argv[1]), Path("data", sys.argv[1]))
    except InputError as error:
        sys.exit(f"error: {error}")


def asked_of_val(folder: Path, questions: int) -> pl.DataFrame:
    val = in_split(QUESTIONS.read(folder / "questions.parquet"), "val", questions)
    return ASKED.taken_from(val)


def score_on_val(
    params: Profile, folder: Path, predictions: pl.DataFrame, questions: int
) -> Result:
    gold = tuples = in_split(TUPLES.read(folder / "tuples.parquet"), "val", questions)
    if "explanation" in predictions.columns:
        gold = in_split(FREE_FLOW.read(folder / "free_flow.parquet"), "val", questions)
    with TemporaryDirectory() as scratch:
        predictions.write_parquet(path := Path(scratch, "variant.parquet"))
        system = stored_system(path, gold, tuples, params.data.protocol)
    return evaluate(system, {name: metric_of(params.score, name) for name in METRICS})


def comparison(results: Mapping[str, Result], baselines: Sequence[Result]) -> str:
    """Each result but the first has a baseline, and its p-values against that in brackets."""
    first, *others = results.values()
    tested = [first, *map(compared, others, baselines, strict=False)]
    rows = [
        [name]
        + [
            f"{s.value:.1f}" + (f" ({s.paired.p_value:.4f})" if s.paired else "")
            for s in result.scores.values()
        ]
        for name, result in zip(results, tested, strict=True)
    ]
    return table(["", *METRICS], rows)
