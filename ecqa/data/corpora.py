"""The corpora that XR retrieves from, and the sentences of XGP's language-model step."""

from collections.abc import Collection, Iterable

import polars as pl

from ecqa.data.matching import cleaned_properties
from ecqa.data.splits import SPLITS
from ecqa.data.tables import CORPUS
from ecqa.data.text import MAX_FACT_WORDS, Protocol


def properties_of(
    questions: pl.DataFrame, splits: Collection[str], protocol: Protocol
) -> list[str]:
    """Every annotated property of some splits, whether or not it matches a choice."""
    chosen = questions.filter(pl.col("split").is_in(list(splits)))
    annotations = [
        raw for kind in ("positives", "negatives") for row in chosen[kind] for raw in row
    ]
    if protocol == "released":
        annotations = [raw for raw in annotations if len(raw.split()) <= MAX_FACT_WORDS]
    return cleaned_properties(annotations, protocol)


def gold_corpus(questions: pl.DataFrame, protocol: Protocol) -> pl.DataFrame:
    return _corpus(properties_of(questions, SPLITS, protocol), protocol)


def silver_corpus(
    questions: pl.DataFrame, facts: Iterable[str], protocol: Protocol, query_split: str
) -> pl.DataFrame:
    """OMCS and the splits before the queries' own, so that it never holds their annotations."""
    earlier = SPLITS[: SPLITS.index(query_split)]
    return _corpus([*properties_of(questions, earlier, protocol), *facts], protocol)


def _corpus(texts: list[str], protocol: Protocol) -> pl.DataFrame:
    corpus = pl.DataFrame({"text": texts}, dict(CORPUS.columns))
    return (corpus if protocol == "released" else corpus.unique()).sort("text")
