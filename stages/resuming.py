"""Checkpoints and curves of the long stages."""

from contextlib import AbstractContextManager

import polars as pl

from ecqa.models.checkpoints import Checkpoint, resuming
from ecqa.models.device import Device
from ecqa.models.training import History
from stages.stage import Stage


def resumable(stage: Stage, name: str, device: Device) -> AbstractContextManager[Checkpoint]:
    return resuming(stage.folder, name, stage.work_key(), device)


def write_curves(history: History, stage: Stage, name: str) -> None:
    curves, columns = stage.folder / "curves" / name, {"step": pl.Int64, "loss": pl.Float64}
    curves.mkdir(parents=True, exist_ok=True)
    epochs = len(history.val_losses)
    val = [{**row, "step": history.step * row["epoch"] // epochs} for row in history.val_curve()]
    pl.DataFrame(history.curve() if epochs else [], columns).write_csv(curves / "train.csv")
    pl.DataFrame(val, {"epoch": pl.Int64, **columns}).write_csv(curves / "val.csv")
