"""`ecqa score`."""

import io
import json
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ecqa.cli.options import Column, Json, columns_of, tau_of
from ecqa.data.answers import Reading
from ecqa.data.questions import Part
from ecqa.data.text import Protocol
from ecqa.data.writing import check_destination, write_whole
from ecqa.errors import InputError
from ecqa.progress import notify
from ecqa.report.comparison import formatted
from ecqa.report.formats import Format
from ecqa.report.own import own_report
from ecqa.report.row_scores import write_row_scores
from ecqa.report.terminal import print_results
from ecqa.scoring import api
from ecqa.scoring.catalogue import DEFAULT_METRICS, METRICS
from ecqa.scoring.metrics import STS_MODEL

_SCORED = (
    f"One of {', '.join(METRICS)}. Repeat it for several. By default, {', '.join(DEFAULT_METRICS)}."
)


def score(
    *files: Path,
    references: Path | None = None,
    metric: Annotated[list[str] | None, Parameter(help=_SCORED)] = None,
    column: Column = None,
    split: Part | None = None,
    split_seed: int | None = None,
    protocol: Protocol = "corrected",
    questions: Path | None = None,
    answer_is: Reading | None = None,
    choice_is: Reading | None = None,
    shared_rows: bool = False,
    controls: bool = False,
    tau: list[str] | None = None,
    sts_model: str = STS_MODEL,
    rows: Path | None = None,
    report: Path | None = None,
    form: Annotated[Format | None, Parameter(name="--format")] = None,
    as_json: Json = False,
) -> None:
    """Score predictions, and test each later file against the first.

    Parameters
    ----------
    files
        JSON, CSV, TSV or Parquet, with `id` and `explanation`, or with `id`, `choice` and
        `properties`. With the system's own `answer`, accuracy is scored too.
    references
        `ecqa` for the official data, which is downloaded once; a data folder; a table of ECQA; or
        another such file. By default, each file's own `references` or `reference` column.
    split
        The data's split. By default test, or all of a single table.
    split_seed
        Divide data that states no splits as the pipeline does with this `data.split_seed`.
    protocol
        How references are made and texts are cleaned.
    questions
        `ecqa`, a data folder or a file of questions, for references that come from a file. It
        allows `accept`, `novel`, accuracy and --controls, and joins labels with choice texts.
    answer_is
        How to read `answer`, where it is ambiguous or an index that starts at 0 or 1.
    choice_is
        The same for `choice`.
    shared_rows
        Score only the rows that all files have, once each.
    controls
        Add the echo, which only repeats the choice and the question.
    tau
        A threshold in place of the paper's, such as sts=0.5. Repeat it for several.
    sts_model
        The cross-encoder for sts: a hub name or a folder.
    rows
        Write each row's scores and matched pairs to this JSON Lines file.
    report
        Write one HTML page to this file, with the findings, the table, plots and every question.
    form
        Print the table in this format and nothing else.
    """
    if form and as_json:
        raise InputError("choose one of --format and --json")
    for file in files:
        # Before any download, or any model that takes seconds to load.
        file.open("rb").close()
    inputs = [*files, *filter(None, [references, questions])]
    if rows:
        check_destination(rows, "--rows", inputs)
    if report:
        check_destination(report, "--report", inputs, ".html")
    results = api.score(
        files,
        references,
        metric,
        split=split,
        split_seed=split_seed,
        protocol=protocol,
        questions=questions,
        columns=columns_of(column),
        answer_is=answer_is,
        choice_is=choice_is,
        shared_rows=shared_rows,
        controls=controls,
        tau=tau_of(tau),
        sts_model=sts_model,
    )
    if rows:
        write_row_scores(results, rows)
    if report:
        write_whole({report: own_report(results, references, controls).html()})
        notify(f"The report is {report}")
    if as_json:
        print(json.dumps({"systems": [result.summary() for result in results]}, indent=2))
    elif form:
        # It is meant for a file, whatever the terminal can show.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        print(formatted(results, form), end="")
    else:
        print_results(results)
