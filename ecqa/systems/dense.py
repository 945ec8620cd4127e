"""The paper's ranker: the cosine between a trained encoder's vectors."""

from functools import partial
from typing import Annotated

import polars as pl

from ecqa.data.tuples import asked_tuples
from ecqa.models.settings import Precision
from ecqa.progress import track
from ecqa.retrieval.dense import search
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.ranking import rankings_table
from ecqa.retrieval.vectors import read_matrices, texts_at
from ecqa.settings import Picked, at
from ecqa.systems.encoding import load_query_encoder
from ecqa.systems.step import Context, DataProtocol, Step


class Settings(Picked):
    protocol: DataProtocol
    precision: Precision
    depth: Annotated[int, at("retrieval.depth")]


def load(context: Context, settings: Settings) -> Step:
    shards = context.folder / "vectors" / context.corpus
    encode = load_query_encoder(context.folder / "models" / "ranker", shards, settings.precision)
    # A single search streams the vectors, so that its memory stays level.
    held = list(read_matrices(shards)) if context.interactive else None

    def rank(asked: pl.DataFrame) -> pl.DataFrame:
        tuples = asked_tuples(asked, settings.protocol)
        queries = encode(queries_of(tuples))
        blocks = held or track(read_matrices(shards), "dense search", len(list(shards.iterdir())))
        top = search(queries, blocks, settings.depth)
        return rankings_table(tuples, top, partial(texts_at, shards))

    return rank
