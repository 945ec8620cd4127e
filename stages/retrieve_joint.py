"""Rank and select for all of a question's choices together."""

from pathlib import Path

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import TUPLES
from ecqa.progress import track
from ecqa.retrieval.joint.reranker import Reranker
from stages.joint import find_pools
from stages.params import Profile
from stages.run import run
from stages.selecting import write_selected


def main(params: Profile, folder: Path, corpus: str) -> None:
    tuples = in_split(TUPLES.read(folder / "tuples.parquet"), params.eval.split)
    reranker = Reranker.load(folder / "models" / "reranker")
    pools = track(find_pools(params, folder, tuples, corpus), "reranking", tuples["id"].n_unique())
    selected = [[text for text, _ in picks] for pool in pools for picks in reranker.select(pool)]
    write_selected(tuples, pl.Series(selected, dtype=pl.List(pl.String)), folder, f"{corpus}-joint")


if __name__ == "__main__":
    run(main)
