"""The selector AIR."""

from typing import Annotated

import polars as pl

from ecqa.data.tables import CORPUS
from ecqa.data.terms import terms_of
from ecqa.data.tuples import asked_tuples
from ecqa.models.settings import Precision
from ecqa.progress import track
from ecqa.retrieval.air import Air
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.settings import AirSettings
from ecqa.retrieval.vectors import vectors_by_text
from ecqa.retrieval.word_vectors import WordVectors
from ecqa.settings import Picked, at
from ecqa.systems.step import Context, DataProtocol, Step


class Settings(Picked):
    protocol: DataProtocol
    precision: Precision
    air: Annotated[AirSettings, at("retrieval.air")]


def load(context: Context, settings: Settings) -> Step:
    corpus = CORPUS.read(context.folder / "corpora" / f"{context.corpus}.parquet")["text"]
    vectors = vectors_by_text(context.folder / "vectors" / "terms.parquet")
    air = Air(corpus.to_list(), vectors, settings.air.coverage, settings.air.max_picks)
    source = WordVectors(settings.air.vectors, settings.precision)

    def select(asked: pl.DataFrame, rankings: pl.DataFrame) -> pl.DataFrame:
        ranked = asked_tuples(asked, settings.protocol).join(rankings, on=["id", "choice"])
        queries, rows = queries_of(ranked), []
        if unseen := {term for query in queries for term in terms_of(query)} - vectors.keys():
            vectors.update(source.by_term(sorted(unseen)))
        columns = ranked.select("candidates", "scores", query=pl.Series(queries))
        for candidates, scores, query in track(columns.iter_rows(), "AIR", len(ranked)):
            picks = air.select(query, candidates)
            rows.append((picks, [scores[candidates.index(text)] for text in picks]))
        picked = pl.DataFrame(rows, ["properties", "scores"], orient="row")
        return ranked.select("id", "choice").hstack(picked)

    return select
