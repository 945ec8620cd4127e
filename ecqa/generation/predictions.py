"""Decoded texts as prediction tables."""

from collections.abc import Iterable

import polars as pl

from ecqa.data.tables import EXPLANATIONS, PROPERTIES
from ecqa.data.text import clean, clean_free_flow
from ecqa.generation.examples import Example

Decoded = Iterable[tuple[int, Example, list[str]]]


def properties_table(decoded: Decoded) -> pl.DataFrame:
    return PROPERTIES.of(
        {
            "seed": seed,
            "id": example.key[0],
            "choice": example.key[1],
            "properties": list(dict.fromkeys(filter(None, map(clean, texts)))),
        }
        for seed, example, texts in decoded
    )


def explanations_table(decoded: Decoded) -> pl.DataFrame:
    return EXPLANATIONS.of(
        {"seed": seed, "id": example.key[0], "explanation": clean_free_flow(" ".join(texts))}
        for seed, example, texts in decoded
    )
