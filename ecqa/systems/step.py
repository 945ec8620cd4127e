"""What the pipeline and `ecqa explain` both ask of a module in this package.

It has `Settings`, a `Picked`, and `load(context, settings)`, which gives a `Step`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import polars as pl
from pydantic import ValidationError

from ecqa.data.text import Protocol
from ecqa.errors import InputError
from ecqa.settings import at

# From an `ASKED` table, and the tables of the steps before it, to its own table. Predicted
# properties may have `scores` too, which a retrieved one shows and a written one lacks.
Step = Callable[..., pl.DataFrame]

DataProtocol = Annotated[Protocol, at("data.protocol")]


@dataclass(frozen=True)
class Context:
    # A profile's folder.
    folder: Path
    # What the step makes, such as silver-dense or xgp-w.
    name: str
    # In the pipeline, a key for all that the work depends on, under which it can be resumed.
    work_key: Callable[[], str] | None = None
    # Told of a question's id, a choice's label, and what has been written of it so far.
    watcher: Callable[[str, str, str], None] = lambda *_: None

    @property
    def interactive(self) -> bool:
        """Whether questions come a few at a time, and one run of each is enough."""
        return self.work_key is None

    @property
    def corpus(self) -> str:
        """The corpus that a retrieval step searches: gold or silver."""
        return self.name.partition("-")[0]


def adopt_from_project(module_name: str) -> None:
    """A project that `ecqa init` laid out has a library of its own, which may have more systems."""
    own, searched = Path("ecqa", "systems").resolve(), import_module(__package__).__path__
    if not _is_known(module_name) and (own / f"{module_name}.py").is_file():
        searched.append(str(own))


def _is_known(module_name: str) -> bool:
    return module_name.isidentifier() and find_spec(f"{__package__}.{module_name}") is not None


def load_step(module_name: str, context: Context, params: Mapping[str, object]) -> Step:
    if not _is_known(module_name):
        raise InputError(
            f"{context.name} needs ecqa/systems/{module_name}.py, which this installation lacks. "
            "In the project that has it, use `python -m ecqa`"
        )
    module = import_module(f"{__package__}.{module_name}")
    try:
        settings = module.Settings.model_validate(params)
    except ValidationError as error:
        fault = error.errors()[0]
        path, message = ".".join(map(str, fault["loc"])), fault["msg"]
        if fault["type"] == "missing":
            message = "it must be in params.yaml, and among the stage's params in dvc.yaml"
        raise InputError(f"{context.name}: {path}: {message}") from None
    step: Step = module.load(context, settings)
    return lambda *tables: _with_seed(step(*tables))


def _with_seed(made: pl.DataFrame) -> pl.DataFrame:
    """Predictions that are not sampled have one run."""
    if {"seed", "candidates"}.intersection(made.columns):
        return made
    return made.select(pl.lit(0, pl.Int64).alias("seed"), pl.all())
