"""The ranker BM25."""

from typing import Annotated

import polars as pl

from ecqa.data.tables import CORPUS
from ecqa.data.tuples import asked_tuples
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.ranking import rankings_table
from ecqa.settings import Picked, at
from ecqa.systems.step import Context, DataProtocol, Step


class Settings(Picked):
    protocol: DataProtocol
    depth: Annotated[int, at("retrieval.depth")]


def load(context: Context, settings: Settings) -> Step:
    texts = CORPUS.read(context.folder / "corpora" / f"{context.corpus}.parquet")["text"]
    index = BM25(texts)

    def rank(asked: pl.DataFrame) -> pl.DataFrame:
        tuples = asked_tuples(asked, settings.protocol)
        return rankings_table(tuples, index.rank(queries_of(tuples), settings.depth), texts.gather)

    return rank
