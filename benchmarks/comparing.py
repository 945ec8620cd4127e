"""Score variants of a system on a part of val, for the tables of what each idea adds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ecqa.report.markdown import table
from ecqa.scoring.metrics import load_metric
from ecqa.scoring.results import Result, compared, evaluate
from stages.params import Eval, Profile
from stages.scoring import read_system, settings_of

METRICS = "sts", "meteor", "novel"


def score_on_val(
    params: Profile, folder: Path, predictions: pl.DataFrame, questions: int
) -> Result:
    with TemporaryDirectory() as name:
        scratch = beside(folder, Path(name))
        (scratch / "predictions").mkdir()
        predictions.write_parquet(scratch / "predictions" / "variant.parquet")
        on_val = params.model_copy(update={"eval": Eval(split="val")})
        system = read_system(on_val, scratch, "variant", questions)
    assert system is not None, "the data has no free-flow text"
    return evaluate(system, {name: load_metric(name, settings_of(params)) for name in METRICS})


def beside(folder: Path, scratch: Path) -> Path:
    """A folder with the profile's tables, in which a stage can write without harm."""
    for name in ("questions.parquet", "tuples.parquet", "free_flow.parquet"):
        (scratch / name).symlink_to((folder / name).resolve())
    return scratch


def comparison(results: Mapping[str, Result], baselines: Sequence[Result]) -> str:
    """Each result but the first has a baseline, and its p-values against that in brackets."""
    first, *others = results.values()
    tested = [first, *map(compared, others, baselines)]
    rows = [
        [name]
        + [
            f"{s.value:.1f}" + (f" ({s.paired.p_value:.4f})" if s.paired else "")
            for s in result.scores.values()
        ]
        for name, result in zip(results, tested, strict=True)
    ]
    return table(["", *METRICS], rows)
