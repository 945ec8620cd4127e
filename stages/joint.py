"""What the joint retriever's stages share."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from ecqa.models.device import find_device
from ecqa.retrieval.encoder import encode_all, load_encoder
from ecqa.retrieval.joint.candidates import Index, Pool
from ecqa.retrieval.vectors import read_vectors
from stages.params import Profile


def find_pools(
    params: Profile,
    folder: Path,
    tuples: pl.DataFrame,
    corpus: str,
    only: Collection[str] | None = None,
) -> Iterator[Pool]:
    """Each question's candidates from a corpus, or from `only` some of its texts."""
    device = find_device(params.precision)
    encode = partial(encode_all, load_encoder(folder / "models" / "joint-ranker", device), device)
    texts, vectors = read_vectors(folder / "vectors" / f"joint-{corpus}")
    if only is not None:
        kept = texts.is_in(list(only))
        texts, vectors = texts.filter(kept), vectors[kept.to_numpy()]
    return Index(texts, vectors).pools(tuples.drop("references"), encode, params.joint.depth)
