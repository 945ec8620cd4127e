"""Controls: systems that explain nothing, to show which metrics can be fooled."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import polars as pl

from ecqa.data.negation import flip_negation
from ecqa.data.splits import shuffled
from ecqa.data.tables import EXPLANATIONS, PROPERTIES
from ecqa.data.terms import terms_of
from ecqa.scoring.echo import echo_of
from ecqa.scoring.novel_terms import added_terms, weight

Tuple = Mapping[str, Any]

_LISTED_WORDS = 10


def property_controls(tuples: pl.DataFrame, train: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Predictions for the evaluated tuples, by the control's name."""
    words = common_words(train)
    # Each question takes the gold of the next one in a random order.
    order = shuffled(tuples["id"])
    donor = dict(zip(order, order[1:] + order[:1], strict=True))

    @cache
    def gold(id_: str, correct: bool) -> list[str]:
        rows = by_question[id_,].filter(correct=correct)["references"].to_list()
        return next(filter(None, rows), [])

    by_question = tuples.partition_by("id", as_dict=True)
    controls: dict[str, Callable[[Tuple], list[str]]] = {
        "control-echo": lambda row: [_echo(row)],
        "control-vacuous": lambda row: [_echo(row, "the answer")],
        "control-other-gold": lambda row: gold(donor[row["id"]], row["correct"]),
        "control-flipped": lambda row: [flip_negation(text) for text in row["references"]],
        "control-common-words": lambda _: [words],
        "control-padded-echo": lambda row: [_echo(row), words],
    }
    return {
        name: PROPERTIES.of(
            {"seed": 0, "id": row["id"], "choice": row["choice"], "properties": write(row)}
            for row in tuples.iter_rows(named=True)
        )
        for name, write in controls.items()
    }


def free_flow_controls(properties: Mapping[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """The echo of every choice as one paragraph, alone and with the common words after it."""
    words = properties["control-common-words"]["properties"][0][0]
    sentences = pl.col("properties").list.first().sort_by("choice")
    echoes = properties["control-echo"].group_by("id").agg(sentences.str.join(". ") + ".").rows()
    return {
        name: EXPLANATIONS.of(
            {"seed": 0, "id": id_, "explanation": echo + padding} for id_, echo in echoes
        )
        for name, padding in (
            ("control-echo-free-flow", ""),
            ("control-padded-echo-free-flow", f" {words}."),
        )
    }


def common_words(train: pl.DataFrame) -> str:
    """The ten commonest terms that explanations add to their tuples.

    The ten commonest that `novel` counts follow, so that the list really tests that metric.
    """
    counts: Counter[str] = Counter()
    for question, choice, references in train.select(
        "question", "choice_text", "references"
    ).rows():
        counts.update(set(terms_of(" ".join(references))) - set(terms_of(f"{question} {choice}")))
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    counted = [word for word in ranked if any(map(weight, added_terms(word, ())))]
    return " ".join(dict.fromkeys(ranked[:_LISTED_WORDS] + counted[:_LISTED_WORDS]))


def _echo(row: Tuple, question: str = "") -> str:
    return echo_of(question or row["question"], row["choice_text"], row["correct"])
