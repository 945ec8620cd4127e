"""Train a dense ranker: the paper's, or the joint retriever's."""

import polars as pl

from ecqa.models import processes
from ecqa.models.device import find_device
from ecqa.models.training import set_dropout
from ecqa.retrieval.encoder import new_ranker
from ecqa.retrieval.training import train_ranker
from stages.resuming import resumable, write_curves
from stages.stage import Stage


def main(stage: Stage, name: str) -> None:
    params, device = stage.params, find_device(stage.params.precision)
    settings, seed = params.ranker, params.seed
    examples = pl.read_parquet(stage.folder / "examples/rankers" / f"{name}.parquet", glob=False)
    train, val = examples.filter(split="train"), examples.filter(split="val")
    same_choice = params.joint.ranker.same_choice if name == "joint-ranker" else 1
    ranker = new_ranker(settings.model, settings.dimensions, settings.max_tokens, device, seed)
    set_dropout(ranker, settings.dropout)
    with resumable(stage, name, device) as checkpoint:
        history = train_ranker(ranker, train, val, settings, device, seed, checkpoint, same_choice)
        processes.disband()
        ranker.save(str(stage.folder / "models" / name), create_model_card=False)
        write_curves(history, stage, name)
