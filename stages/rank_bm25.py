"""Rank a corpus for every tuple with BM25."""

from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import CORPUS, RANKINGS, TUPLES
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.ranking import rankings_table
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path, corpus: str) -> None:
    tuples = in_split(TUPLES.read(folder / "tuples.parquet"), params.eval.split)
    texts = CORPUS.read(folder / "corpora" / f"{corpus}.parquet")["text"]
    top = BM25(texts).rank(queries_of(tuples), params.retrieval.depth)
    RANKINGS.write(
        rankings_table(tuples, top, texts.gather), folder / "rankings" / f"{corpus}-bm25.parquet"
    )


if __name__ == "__main__":
    run(main)
