"""Checkpoints and curves of the long stages."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from ecqa.digests import digest
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.settings import Schedule
from ecqa.models.training import History
from stages.params import Training


@contextmanager
def resumable(folder: Path, name: str, *inputs: object) -> Iterator[Checkpoint]:
    """A checkpoint that is valid only for these inputs and this code, and is removed on success.

    It lies outside the stage's outputs, which DVC deletes before every run.
    """
    code = [
        digest(Path(module.__file__))
        for module_name, module in sorted(sys.modules.items())
        if module_name.partition(".")[0] in ("ecqa", "stages", "__main__") and module.__file__
    ]
    key = hashlib.sha256(repr((inputs, code)).encode()).hexdigest()
    checkpoint = Checkpoint(folder / "checkpoints" / name, key)
    yield checkpoint
    checkpoint.discard()


def schedule_of(training: Training) -> Schedule:
    return Schedule(**training.model_dump(include=set(Training.model_fields)))


def write_curves(history: History, folder: Path, name: str) -> None:
    curves = folder / "curves" / name
    curves.mkdir(parents=True, exist_ok=True)
    pl.DataFrame(history.curve()).write_csv(curves / "train.csv")
    pl.DataFrame(history.val_curve()).write_csv(curves / "val.csv")
