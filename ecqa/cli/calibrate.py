"""`ecqa calibrate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ecqa.cli.options import Column, Json, columns_of
from ecqa.report.terminal import print_agreement, print_calibrations
from ecqa.scoring import calibration
from ecqa.scoring.agreement import Agreement
from ecqa.scoring.catalogue import DEFAULT_METRICS, DEFAULT_TAU
from ecqa.scoring.metrics import STS_MODEL

_CALIBRATED = (
    f"One of {', '.join(DEFAULT_METRICS)}; for pairs, one of {', '.join(DEFAULT_TAU)}. "
    "Repeat it for several. By default, all."
)


def calibrate(
    file: Path,
    /,
    *,
    metric: Annotated[list[str] | None, Parameter(help=_CALIBRATED)] = None,
    references: Path | None = None,
    questions: Path | None = None,
    column: Column = None,
    sts_model: str = STS_MODEL,
    as_json: Json = False,
) -> None:
    """Find each metric's best τ on your labelled pairs, or its agreement with your ratings.

    Parameters
    ----------
    file
        JSON, CSV, TSV or Parquet, with predictions as `ecqa score` reads them and a `rating`; or
        with `prediction`, `reference` and `similar` (1 or 0).
    references
        For ratings: the gold, as `ecqa score` takes it. Every split counts.
    questions
        For ratings: the questions, where the references come from a file.
    sts_model
        The cross-encoder for sts: a hub name or a folder.
    """
    gold = {"references": references, "questions": questions}
    found = calibration.calibrate(file, metric, sts_model, columns=columns_of(column), **gold)
    if isinstance(found, Agreement):
        if as_json:
            print(json.dumps(found.summary(), indent=2))
        else:
            print_agreement(found)
    elif as_json:
        print(json.dumps({"metrics": {name: asdict(c) for name, c in found.items()}}, indent=2))
    else:
        print_calibrations(found)
