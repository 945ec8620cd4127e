"""Rank a corpus for every tuple by the cosine of the dense ranker's vectors."""

from functools import partial
from pathlib import Path

import numpy as np

from ecqa.data.splits import in_split
from ecqa.data.tables import RANKINGS, TUPLES
from ecqa.progress import track
from ecqa.retrieval.dense import search
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.ranking import rankings_table
from ecqa.retrieval.vectors import read_matrices, texts_at, vectors_by_text
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path, corpus: str) -> None:
    tuples = in_split(TUPLES.read(folder / "tuples.parquet"), params.eval.split)
    vector_of = vectors_by_text(folder / "vectors" / "queries")
    queries = np.stack([vector_of[query] for query in queries_of(tuples)])
    shards = folder / "vectors" / corpus
    blocks = track(read_matrices(shards), "dense search", len(list(shards.iterdir())))
    top = search(queries, blocks, params.retrieval.depth)
    rankings = rankings_table(tuples, top, partial(texts_at, shards))
    RANKINGS.write(rankings, folder / "rankings" / f"{corpus}-dense.parquet")


if __name__ == "__main__":
    run(main)
