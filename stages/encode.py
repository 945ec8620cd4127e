"""Encode the corpora and the queries with the dense ranker."""

from pathlib import Path

from ecqa.data.tables import CORPUS
from ecqa.models.device import find_device
from ecqa.retrieval.encoder import encode, load_encoder
from ecqa.retrieval.vectors import write_vectors
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path, name: str) -> None:
    device = find_device(params.precision)
    ranker = load_encoder(folder / "models" / "ranker", device)
    texts = CORPUS.read(folder / "corpora" / f"{name}.parquet")["text"].to_list()
    write_vectors(encode(ranker, texts, device), folder / "vectors" / f"{name}.parquet")


if __name__ == "__main__":
    run(main)
