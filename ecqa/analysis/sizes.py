"""The paper's Table 3 and Figure 1: how many properties a question has, and how long they are."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

import polars as pl


def sizes(questions: pl.DataFrame, cose: Mapping[str, str]) -> dict[str, Any]:
    """Words are what spaces part, and a blank list item is no property."""
    positives, negatives = (
        [list(filter(str.strip, row)) for row in questions[kind].to_list()]
        for kind in ("positives", "negatives")
    )
    properties = {
        "positives": positives,
        "negatives": negatives,
        "properties": [right + wrong for right, wrong in zip(positives, negatives, strict=True)],
    }
    paragraphs = {
        "free-flow": [[text] for text in questions["explanation"] if text.strip()],
        "CoS-E": [[cose[id_]] for id_ in questions["id"] if id_ in cose],
    }
    return {
        "means": {
            kind: {"count": mean(map(len, rows)), "words": mean(_lengths(rows))}
            for kind, rows in (properties | paragraphs).items()
            if any(rows)
        },
        "counts": {kind: histogram(map(len, rows)) for kind, rows in properties.items()},
        "lengths": {kind: histogram(_lengths(rows)) for kind, rows in properties.items()},
    }


def mean(values: Iterable[float]) -> float:
    return round(fmean(values), 2)


def histogram(values: Iterable[int]) -> list[int]:
    """How often 0, 1, 2 and so on occur."""
    counts = Counter(values)
    return [counts[value] for value in range(max(counts, default=-1) + 1)]


def _lengths(rows: Iterable[Sequence[str]]) -> list[int]:
    return [len(text.split()) for row in rows for text in row]
