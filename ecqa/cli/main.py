"""The `ecqa` command, and how it ends when something is wrong."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from cyclopts import App, Parameter

from ecqa.cli.calibrate import calibrate
from ecqa.cli.explain import explain
from ecqa.cli.project import lay_out
from ecqa.cli.questions import questions
from ecqa.cli.score import score
from ecqa.errors import InputError
from ecqa.report.formats import printable

app = App(
    name="ecqa",
    help="Explain multiple-choice commonsense questions, and score explanations.",
    version=lambda: version("ecqa"),
    default_parameter=Parameter(negative=()),
)
for command in (explain, score, calibrate, questions):
    app.command(command)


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


def main(arguments: Sequence[str] | None = None) -> None:
    # Importing torch and transformers makes a million lasting objects, which the collector would
    # search again and again.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        try:
            app(sys.argv[1:] if arguments is None else arguments)
        finally:
            sys.stdout.flush()
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        if not error.filename:
            # It is standard output, which Python would flush again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(message: str) -> None:
    sys.exit("\n".join(map(printable, f"error: {message}".split("\n"))))
