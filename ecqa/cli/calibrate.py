"""`ecqa calibrate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ecqa.cli.options import Column, Json, columns_of
from ecqa.report.terminal import print_calibrations
from ecqa.scoring import calibration
from ecqa.scoring.catalogue import DEFAULT_TAU
from ecqa.scoring.metrics import STS_MODEL

_CALIBRATED = f"One of {', '.join(DEFAULT_TAU)}. Repeat it for several. By default, all."


def calibrate(
    file: Path,
    /,
    *,
    metric: Annotated[list[str] | None, Parameter(help=_CALIBRATED)] = None,
    column: Column = None,
    sts_model: str = STS_MODEL,
    as_json: Json = False,
) -> None:
    """Find each metric's best τ, and its correlation, on pairs that you labelled.

    Parameters
    ----------
    file
        JSON, CSV, TSV or Parquet, with `prediction`, `reference` and `similar` (1 or 0).
    sts_model
        The cross-encoder for sts: a hub name or a folder.
    """
    found = calibration.calibrate(file, metric, sts_model, columns=columns_of(column))
    if as_json:
        print(json.dumps({"metrics": {name: asdict(c) for name, c in found.items()}}, indent=2))
    else:
        print_calibrations(found)
