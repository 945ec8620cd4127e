"""Encode a corpus with a dense ranker."""

import shutil

import polars as pl

from ecqa.models import processes
from ecqa.models.device import find_device
from ecqa.retrieval.encoder import encode_to_shards, load_encoder
from stages.resuming import resumable
from stages.stage import Stage


def main(stage: Stage, model: str, corpus: str) -> None:
    folder, device = stage.folder, find_device(stage.params.precision)
    ranker = load_encoder(folder / "models" / model, device)
    texts = pl.read_parquet(folder / "corpora" / f"{corpus}.parquet", glob=False)["text"].to_list()
    with resumable(stage, f"encode-{corpus}", device) as checkpoint:
        shards = encode_to_shards(ranker, texts, device, checkpoint)
        processes.disband()
        destination = folder / "vectors" / corpus
        destination.parent.mkdir(exist_ok=True)
        shutil.rmtree(destination, ignore_errors=True)
        # A run that is killed after the move must not count on the shards.
        checkpoint.save(({}, 0))
        shards.rename(destination)
