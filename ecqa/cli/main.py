"""The commands and their options."""

import json
import sys
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from ecqa.cli.project import lay_out
from ecqa.data.text import Protocol
from ecqa.errors import InputError
from ecqa.progress import notify
from ecqa.report.row_scores import check_destination, write_row_scores
from ecqa.report.terminal import print_calibrations, print_explanations, print_results
from ecqa.scoring import api, calibration
from ecqa.scoring.metrics import STS_MODEL

app = App(
    name="ecqa",
    help="Explain multiple-choice commonsense questions, and score explanations.",
    version=lambda: version("ecqa"),
    default_parameter=Parameter(negative=()),
)
Json = Annotated[bool, Parameter(name="--json")]


@app.command
def explain(
    question: str | None = None,
    /,
    *,
    choice: Annotated[list[str] | None, Parameter(alias="-c")] = None,
    answer: Annotated[str | None, Parameter(alias="-a")] = None,
    file: Path | None = None,
    system: list[str] | None = None,
    models: Path | None = None,
    as_json: Json = False,
) -> None:
    """Say why the answer is right and each other choice wrong, with the trained models.

    Parameters
    ----------
    question
        The question's text.
    choice
        One choice. Repeat it for each, 2 to 10 times.
    answer
        The right choice, or its label: A for the first.
    file
        Questions in place of the above: JSON Lines, CSV, TSV or Parquet, with `question`, `choices`
        and `answer`.
    system
        One for the properties, such as silver-dense-topk, or for the paragraph, such as xgf-ii.
        Repeat it for both. By default, the generators with the best loss on val.
    models
        A profile's folder. By default the first that is trained of data/paper, data/cpu and
        data/sample.
    as_json
        Print JSON and nothing else.
    """
    from ecqa.explaining.asked import question_of, read_asked
    from ecqa.explaining.manifest import find_models

    if file and not (question or choice or answer):
        asked = read_asked(file)
    elif question and choice and answer and not file:
        asked = [question_of(question, choice, answer)]
    else:
        raise InputError("give a question with its choices (-c) and --answer, or else a --file")
    folder, _ = find_models(models)
    notify(f"Loading the models in {folder}")
    # Only now, as torch takes seconds to import.
    from ecqa.explaining.explainer import Explainer

    explanations = Explainer(folder, system or ()).explain_all(asked)
    if as_json:
        records = list(map(asdict, explanations))
        print(json.dumps(records if file else records[0], indent=2))
    else:
        print_explanations(explanations)


@app.command
def init(folder: Path, /) -> None:
    """Lay out a DVC project of the pipeline. It never overwrites a file.

    Parameters
    ----------
    folder
        Where to put it.
    """
    lay_out(folder)
    print(
        f"The project is in {folder}. There, `dvc repro` runs the sample.\n"
        "Commit its files with git before the first `dvc exp run`."
    )


@app.command
def score(
    *files: Path,
    references: Path | None = None,
    metric: list[str] | None = None,
    split: Literal["train", "val", "test"] = "test",
    protocol: Protocol = "corrected",
    questions: Path | None = None,
    shared_rows: bool = False,
    tau: list[str] | None = None,
    sts_model: str = STS_MODEL,
    rows: Path | None = None,
    as_json: Json = False,
) -> None:
    """Score predictions, and test each later file against the first.

    Parameters
    ----------
    files
        JSON Lines, CSV, TSV or Parquet, with `id`, `choice` and `properties`, or with `id` and
        `explanation`.
    references
        A data folder, or another such file. By default, each file's own `references` or
        `reference` column.
    metric
        One of sts, spice, cider, meteor, rouge, novel and exact. Repeat it for several. By
        default, all but exact.
    split
        The data folder's split.
    protocol
        How the data folder's references are made.
    questions
        A data folder that holds the questions, for references that come from a file. It allows
        `novel`, and joins choice labels with choice texts.
    shared_rows
        Score only the rows that all files have, once each.
    tau
        A threshold in place of the paper's, such as sts=0.5. Repeat it for several.
    sts_model
        The cross-encoder for sts: a hub name or a folder.
    rows
        Write each row's scores and matched pairs to this JSON Lines file.
    as_json
        Print JSON and nothing else.
    """
    if rows:
        check_destination(rows, [*files, *filter(None, [references, questions])])
    results = api.score(
        files,
        references,
        metric,
        split=split,
        protocol=protocol,
        questions=questions,
        shared_rows=shared_rows,
        tau=dict(map(_parse_tau, tau or [])),
        sts_model=sts_model,
    )
    if rows:
        write_row_scores(results, rows)
    if as_json:
        print(json.dumps({"systems": [result.summary() for result in results]}, indent=2))
    else:
        print_results(results)


@app.command
def calibrate(
    file: Path,
    /,
    *,
    metric: list[str] | None = None,
    sts_model: str = STS_MODEL,
    as_json: Json = False,
) -> None:
    """Find each metric's best τ, and its correlation, on pairs that you labelled.

    Parameters
    ----------
    file
        JSON Lines, CSV, TSV or Parquet, with `prediction`, `reference` and `similar` (1 or 0).
    metric
        One of sts, spice, cider, meteor and rouge. Repeat it for several. By default, all.
    sts_model
        The cross-encoder for sts: a hub name or a folder.
    as_json
        Print JSON and nothing else.
    """
    found = calibration.calibrate(file, metric, sts_model)
    if as_json:
        print(json.dumps({"metrics": {name: asdict(c) for name, c in found.items()}}, indent=2))
    else:
        print_calibrations(found)


def _parse_tau(setting: str) -> tuple[str, float]:
    name, _, value = setting.partition("=")
    try:
        return name.strip().lower(), float(value)
    except ValueError:
        raise InputError(f"--tau takes METRIC=NUMBER, such as sts=0.5, not {setting!r}") from None


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.exit(f"error: {error}")
