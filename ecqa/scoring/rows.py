"""A system's predictions beside their references, ready to score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ecqa.data.text import Protocol, clean, clean_free_flow, fold

Texts = tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """What a system was told, cleaned. `choices` maps labels to texts."""

    text: str
    choices: Mapping[str, str]
    wrong_choices: Texts
    right_labels: Texts = ()
    # The choices before cleaning, where they are at hand.
    as_written: Mapping[str, str] | None = None

    @property
    def offered(self) -> Mapping[str, str]:
        return self.as_written or self.choices


@dataclass(frozen=True)
class Row:
    """A tuple with its properties, or a question with a paragraph and one or more references."""

    id: str | None
    choice: str | None
    correct: bool | None
    # One prediction for each seed of a sampled decoder.
    runs: tuple[Texts, ...]
    references: Texts
    question: Question | None = None
    # False if any run has no prediction for it. Such a run is empty.
    predicted: bool = True

    @property
    def cluster(self) -> str:
        """What is resampled as a whole: the question, or the row itself if it has no id."""
        return self.id or " ".join(self.references)


@dataclass(frozen=True)
class System:
    name: str
    free_flow: bool
    rows: list[Row]
    # The protocol that made the references, or "given" if a file held them.
    protocol: str
    # References with no prediction. They are among the rows, and score 0.
    missing: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)
    # How many of those that were left out had references.
    references_left_out: int = 0


@dataclass(frozen=True)
class RowScore:
    value: float
    # For each run: the matched (prediction, reference, similarity), or for `novel` the terms.
    matches: Sequence[Sequence[tuple[str, str, float] | str]]
    # Whether the system gave what was scored, if that is something besides the row's texts.
    given: bool | None = None
    # Why it is low, if the metric can say.
    reason: str | None = None
    # For each run of a matched metric: each predicted text's similarity to each reference.
    similarities: Sequence[NDArray[np.float64]] = field(default=(), compare=False)


def scored_form(text: str, free_flow: bool, protocol: Protocol) -> str:
    text = (clean_free_flow if free_flow else clean)(text, protocol)
    # The released cleaning leaves line breaks and runs of spaces, which no metric should see.
    return fold(text) if protocol == "released" else text


def cleaned(texts: Iterable[str], free_flow: bool, protocol: Protocol = "corrected") -> Texts:
    """Cleaned, without blanks or repeats, in an order that does not depend on the given one."""
    return tuple(sorted({scored_form(text, free_flow, protocol) for text in texts} - {""}))


def questions_of(tuples: pl.DataFrame) -> dict[str, Question]:
    grouped = tuples.group_by("id").agg(pl.first("question"), "choice", "choice_text", "correct")
    return {
        id_: Question(
            clean(text),
            dict(zip(labels, map(clean, choices), strict=True)),
            cleaned((c for c, right in zip(choices, correct, strict=True) if not right), False),
            tuple(compress(labels, correct)),
        )
        for id_, text, labels, choices, correct in grouped.iter_rows()
    }
