"""Train a model to answer, in one of three ways that all take the same number of steps."""

from ecqa.answering.answerer import load_answerer, train_answerer
from ecqa.answering.examples import read_lessons
from ecqa.models import processes
from ecqa.models.device import find_device
from stages.resuming import resumable, write_curves
from stages.stage import Stage


def main(stage: Stage, system: str) -> None:
    settings, seed = stage.params.answerer, stage.params.seed
    path = stage.folder / "examples" / "answerers" / f"{system}.parquet"
    first, train, val = (read_lessons(path, part) for part in ("first", "train", "val"))
    device = find_device(stage.params.precision)
    answerer = load_answerer(settings.model, device, seed)
    with resumable(stage, system, device) as checkpoint:
        history = train_answerer(answerer, first or train, train, val, settings, seed, checkpoint)
        processes.disband()
        answerer.save(stage.folder / "models" / system)
        write_curves(history, stage, system)
