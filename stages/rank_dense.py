"""Rank a corpus for every tuple by the cosine of the dense ranker's vectors."""

from pathlib import Path

import numpy as np

from ecqa.data.splits import in_split
from ecqa.data.tables import CORPUS, RANKINGS, TUPLES
from ecqa.retrieval.dense import search
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.ranking import rankings_table
from ecqa.retrieval.vectors import read_vectors, vectors_by_text
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path, corpus: str) -> None:
    tuples = in_split(TUPLES.read(folder / "tuples.parquet"), params.eval.split)
    texts = CORPUS.read(folder / "corpora" / f"{corpus}.parquet")["text"]
    vector_of = vectors_by_text(folder / "vectors" / "queries.parquet")
    queries = np.stack([vector_of[query] for query in queries_of(tuples)])
    blocks = (matrix for _, matrix in read_vectors(folder / "vectors" / f"{corpus}.parquet"))
    top = search(queries, blocks, params.retrieval.depth)
    RANKINGS.write(
        rankings_table(tuples, texts, top), folder / "rankings" / f"{corpus}-dense.parquet"
    )


if __name__ == "__main__":
    run(main)
