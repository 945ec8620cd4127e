"""Controls: systems that explain nothing, to show which metrics can be fooled."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import polars as pl

from ecqa.data.negation import flip_negation
from ecqa.data.splits import shuffled
from ecqa.data.tables import EXPLANATIONS, PROPERTIES
from ecqa.data.terms import terms_of
from ecqa.scoring.echo import echo_of
from ecqa.scoring.novel_terms import added_terms, weight
from ecqa.scoring.renaming import renamed

Tuple = Mapping[str, Any]

_LISTED_WORDS = 10


def property_controls(tuples: pl.DataFrame, train: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Predictions for the evaluated tuples, by the control's name."""
    words = common_words(train)
    # Each question takes the gold of the next one in a random order.
    order = shuffled(tuples["id"])
    donor = dict(zip(order, order[1:] + order[:1], strict=True))

    def gold(id_: str, correct: bool) -> list[str]:
        rows = (row["references"] for row in siblings[id_] if row["correct"] == correct)
        return next(filter(None, rows), [])

    by_question = tuples.sort("choice").partition_by("id", as_dict=True)
    siblings = {id_: rows.to_dicts() for (id_,), rows in by_question.items()}
    controls: dict[str, Callable[[Tuple], list[str]]] = {
        "control-echo": lambda row: [_echo(row)],
        "control-vacuous": lambda row: [_echo(row, "the answer")],
        "control-other-gold": lambda row: gold(donor[row["id"]], row["correct"]),
        "control-flipped": lambda row: [flip_negation(text) for text in row["references"]],
        "control-common-words": lambda _: [words],
        "control-padded-echo": lambda row: [_echo(row), words],
        "control-denial": lambda row: [_denial(row)],
        "control-swapped": lambda row: _swapped(row, siblings[row["id"]]),
        "control-wrong-answer": lambda row: _for_a_wrong_answer(row, siblings[row["id"]]),
    }
    return {
        name: PROPERTIES.of(
            {"seed": 0, "id": row["id"], "choice": row["choice"], "properties": write(row)}
            for row in tuples.iter_rows(named=True)
        )
        for name, write in controls.items()
    }


def free_flow_controls(properties: Mapping[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """Some of those as paragraphs."""
    words = properties["control-common-words"]["properties"][0][0]
    sentences = pl.col("properties").sort_by("choice").explode().drop_nulls().str.join(". ") + "."

    def paragraphs(name: str, padding: str = "") -> pl.DataFrame:
        joined = properties[name].group_by("id").agg(sentences).rows()
        return EXPLANATIONS.of(
            {"seed": 0, "id": id_, "explanation": text + padding} for id_, text in joined
        )

    return {
        "control-echo-free-flow": paragraphs("control-echo"),
        "control-padded-echo-free-flow": paragraphs("control-echo", f" {words}."),
        "control-denial-free-flow": paragraphs("control-denial"),
        "control-wrong-answer-free-flow": paragraphs("control-wrong-answer"),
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


def _denial(row: Tuple) -> str:
    return f"{row['choice_text']} has nothing to do with {row['question']}"


def _swapped(row: Tuple, siblings: Sequence[Tuple]) -> list[str]:
    """The gold, said of the next choice. Gold that names no choice is given that one's name."""
    place = siblings.index(row)
    after = [*siblings[place:], *siblings[:place]]
    own = row["choice_text"]
    other = next((name for sibling in after if (name := sibling["choice_text"]) != own), own)
    swapped = [renamed(text, {own: other}) for text in row["references"]]
    return swapped if swapped != row["references"] else [f"{other} {text}" for text in swapped]


def _for_a_wrong_answer(row: Tuple, siblings: Sequence[Tuple]) -> list[str]:
    """A wrong choice gets the answer's gold, and the answer a wrong choice's, under its own name.

    If none of that names a choice, it is the echo with the opposite verdict.
    """
    own = row["choice_text"]
    for other in (sibling for sibling in siblings if sibling["correct"] != row["correct"]):
        texts = [renamed(text, {other["choice_text"]: own}) for text in other["references"]]
        if texts != other["references"]:
            return texts
    return [echo_of(row["question"], own, not row["correct"])]


def _echo(row: Tuple, question: str = "") -> str:
    return echo_of(question or row["question"], row["choice_text"], row["correct"])
