"""Both searches on a made-up corpus of the paper's size, and of ten times that."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Figures, Setting, run
from benchmarks.splicing import spliced
from ecqa.data.splits import in_split
from ecqa.data.tables import CORPUS, TUPLES
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.dense import search
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.ranking import rankings_table
from ecqa.retrieval.vectors import (
    BLOCK_ROWS,
    Matrix,
    read_matrices,
    shard_path,
    texts_at,
    write_vectors,
)

_SENTENCES, _QUESTIONS, _DEPTH, _DIMENSIONS = 950_000, 200, 50, 384
# A process inherits its parent's peak of memory, so a small one starts it.
_STARTER = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"
_SEARCHER = "import sys; from benchmarks.scale import measure; measure(*sys.argv[1:])"


def main(setting: Setting) -> Figures:
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        tuples = in_split(setting.tuples("test"), "test", _QUESTIONS)
        TUPLES.write(tuples, Path(scratch, "tuples.parquet"))
        for size in (setting.sized(_SENTENCES), 10 * setting.sized(_SENTENCES)):
            _write_corpus(spliced(setting, size).sort(), Path(scratch))
            for ranker in ("bm25", "dense"):
                searcher = sys.executable, "-c", _SEARCHER, ranker, scratch
                printed = subprocess.check_output([sys.executable, "-c", _STARTER, *searcher])
                figures[f"{ranker}, {size} sentences"] = json.loads(printed)
    candidates = {own.pop("candidates") for own in figures.values()}
    return {"tuples": len(tuples), **figures, "agree": candidates == {_DEPTH * len(tuples)}}


def measure(ranker: str, scratch: str) -> None:
    start, tuples = time.perf_counter(), TUPLES.read(Path(scratch, "tuples.parquet"))
    if ranker == "bm25":
        texts = CORPUS.read(Path(scratch, "corpus.parquet"))["text"]
        found = rankings_table(tuples, BM25(texts).rank(queries_of(tuples), _DEPTH), texts.gather)
    else:
        shards = Path(scratch, "vectors")
        top = search(_random_vectors(len(tuples), 0), read_matrices(shards), _DEPTH)
        found = rankings_table(tuples, top, partial(texts_at, shards))
    used = resource.getrusage(resource.RUSAGE_SELF)
    figures = {
        "seconds": round(time.perf_counter() - start, 1),
        "processor_seconds": round(used.ru_utime + used.ru_stime, 1),
        "gib": round(used.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20), 2),
        "candidates": found["candidates"].list.len().sum(),
    }
    print(json.dumps(figures))


def _write_corpus(texts: pl.Series, folder: Path) -> None:
    CORPUS.write(texts.to_frame("text"), folder / "corpus.parquet")
    for number, start in enumerate(range(0, len(texts), BLOCK_ROWS)):
        block = texts[start : start + BLOCK_ROWS].to_list()
        vectors = _random_vectors(len(block), number + 1)
        write_vectors([(block, vectors)], shard_path(folder / "vectors", number))


def _random_vectors(count: int, seed: int) -> Matrix:
    vectors: Matrix = np.random.default_rng(seed).random((count, _DIMENSIONS), np.float32)
    vectors -= 0.5
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


if __name__ == "__main__":
    run(main)
