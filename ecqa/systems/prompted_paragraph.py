"""`xgf-prompted`: the sentences of `xgp-prompted`, told as one paragraph."""

import polars as pl

from ecqa.data.tables import EXPLANATIONS
from ecqa.data.tuples import right_choices
from ecqa.prompting.paragraph import Reason, paragraph_of
from ecqa.settings import Picked
from ecqa.systems.step import Context, Step


class Settings(Picked):
    pass


def load(context: Context, settings: Settings) -> Step:
    return _paragraphs


def _paragraphs(asked: pl.DataFrame, properties: pl.DataFrame) -> pl.DataFrame:
    written = {(id_, label): " ".join(texts) for _, id_, label, texts in properties.iter_rows()}
    paragraphs = []
    for row in asked.iter_rows(named=True):
        texts = (written[row["id"], label] for label in row["labels"])
        reasons = list(map(Reason, row["choices"], right_choices(row), texts, strict=True))
        paragraphs.append({"seed": 0, "id": row["id"], "explanation": paragraph_of(reasons)})
    return EXPLANATIONS.of(paragraphs)
