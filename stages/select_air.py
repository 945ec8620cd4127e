"""Select from each ranking with AIR."""

from pathlib import Path

import polars as pl

from ecqa.data.tables import CORPUS
from ecqa.progress import track
from ecqa.retrieval.air import Air
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.vectors import vectors_by_text
from stages.params import Profile
from stages.run import run
from stages.selecting import read_ranked, write_selected


def main(params: Profile, folder: Path, corpus: str, ranker: str) -> None:
    ranked = read_ranked(folder, f"{corpus}-{ranker}", params.eval.split)
    air = Air(
        CORPUS.read(folder / "corpora" / f"{corpus}.parquet")["text"].to_list(),
        vectors_by_text(folder / "vectors" / "terms.parquet"),
        params.retrieval.air.coverage,
        params.retrieval.air.max_picks,
    )
    asked = zip(queries_of(ranked), ranked["candidates"].to_list(), strict=True)
    selected = [air.select(*query) for query in track(asked, "AIR", len(ranked))]
    write_selected(ranked, pl.Series(selected), folder, f"{corpus}-{ranker}-air")


if __name__ == "__main__":
    run(main)
