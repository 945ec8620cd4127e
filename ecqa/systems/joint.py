"""The joint retriever, which ranks and selects for all of a question's choices together."""

from typing import Annotated

import polars as pl

from ecqa.data.tuples import asked_tuples
from ecqa.models.settings import Precision
from ecqa.progress import track
from ecqa.retrieval.joint.candidates import Index
from ecqa.retrieval.joint.reranker import Reranker
from ecqa.retrieval.vectors import read_vectors
from ecqa.settings import Picked, at
from ecqa.systems.encoding import load_query_encoder
from ecqa.systems.step import Context, DataProtocol, Step


class Settings(Picked):
    protocol: DataProtocol
    precision: Precision
    depth: Annotated[int, at("joint.depth")]


def load(context: Context, settings: Settings) -> Step:
    models = context.folder / "models"
    vectors = context.folder / "vectors" / f"joint-{context.corpus}"
    encode = load_query_encoder(models / "joint-ranker", vectors, settings.precision)
    reranker, index = Reranker.load(models / "reranker"), Index(*read_vectors(vectors))

    def retrieve(asked: pl.DataFrame) -> pl.DataFrame:
        tuples = asked_tuples(asked, settings.protocol)
        pools = track(index.pools(tuples, encode, settings.depth), "reranking", len(asked))
        picks = [choice for pool in pools for choice in reranker.select(pool)]
        return tuples.select(
            "id",
            "choice",
            properties=pl.Series([[text for text, _ in own] for own in picks]),
            scores=pl.Series([[chance for _, chance in own] for own in picks]),
        )

    return retrieve
