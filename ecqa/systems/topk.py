"""The selector top-k: so many candidates for a right choice, and so many for a wrong one."""

from typing import Annotated

import polars as pl

from ecqa.data.tuples import asked_tuples
from ecqa.retrieval.settings import TopK
from ecqa.settings import Picked, at
from ecqa.systems.step import Context, DataProtocol, Step


class Settings(Picked):
    protocol: DataProtocol
    k: Annotated[TopK, at("retrieval.topk")]


def load(context: Context, settings: Settings) -> Step:
    k = pl.when("correct").then(settings.k.right).otherwise(settings.k.wrong)

    def select(asked: pl.DataFrame, rankings: pl.DataFrame) -> pl.DataFrame:
        ranked = asked_tuples(asked, settings.protocol).join(rankings, on=["id", "choice"])
        return ranked.select(
            "id",
            "choice",
            properties=pl.col("candidates").list.head(k),
            scores=pl.col("scores").list.head(k),
        )

    return select
