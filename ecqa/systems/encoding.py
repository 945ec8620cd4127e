"""What the systems that search a corpus's vectors share."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ecqa.errors import InputError
from ecqa.models.device import find_device
from ecqa.models.settings import Precision
from ecqa.retrieval.encoder import encode_all, load_encoder
from ecqa.retrieval.vectors import Matrix, read_matrices, shard_path, texts_at

# Rounding in bf16 leaves a text's two vectors closer than this.
_SAME_COSINE = 0.998


def load_query_encoder(
    model: Path, vectors: Path, precision: Precision
) -> Callable[[Sequence[str]], Matrix]:
    """After a run of just part of the pipeline, the vectors may be an earlier ranker's."""
    device, first = find_device(precision), shard_path(vectors, 0)
    encode = partial(encode_all, load_encoder(model, device), device)
    stored = next(read_matrices(first))[0]
    [fresh] = encode(texts_at(first, np.zeros(1, np.int64)).to_list())
    if fresh.shape != stored.shape or fresh @ stored < _SAME_COSINE:
        raise InputError(f"{vectors} was not encoded by {model} as it is now. Run `dvc repro`")
    return encode
