"""Encode the corpora and the queries with a dense ranker."""

import shutil
from pathlib import Path

from ecqa.data.tables import CORPUS
from ecqa.digests import digest
from ecqa.models import processes
from ecqa.models.device import find_device
from ecqa.retrieval.encoder import encode_to_shards, load_encoder
from stages.launching import run_shared
from stages.params import Profile
from stages.resuming import resumable


def main(params: Profile, folder: Path, source: str, system: str = "") -> None:
    """A `system` other than the paper's has its name before its ranker's and its vectors'."""
    device, prefix = find_device(params.precision), system and f"{system}-"
    model, corpus = folder / "models" / f"{prefix}ranker", folder / "corpora" / f"{source}.parquet"
    name = prefix + source
    ranker, texts = load_encoder(model, device), CORPUS.read(corpus)["text"].to_list()
    with resumable(folder, f"encode-{name}", digest(model), digest(corpus), device) as checkpoint:
        shards = encode_to_shards(ranker, texts, device, checkpoint)
        processes.disband()
        destination = folder / "vectors" / name
        destination.parent.mkdir(exist_ok=True)
        shutil.rmtree(destination, ignore_errors=True)
        # A run that is killed after the move must not count on the shards.
        checkpoint.save(({}, 0))
        shards.rename(destination)


if __name__ == "__main__":
    run_shared(main)
