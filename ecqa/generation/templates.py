"""What each generator reads and writes, in the authors' released wording."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from ecqa.generation.examples import Example, Marker


def sentence_examples(sentences: Iterable[str]) -> list[Example]:
    """XGP's language-model step."""
    return [Example((text,), (), (Marker.BOP,), (f" {text}", Marker.EOP)) for text in sentences]


def property_examples(tuples: pl.DataFrame) -> list[Example]:
    """XGP: one example for each tuple. Without references, they are prompts alone."""
    examples = []
    for row in tuples.iter_rows(named=True):
        negation = "" if row["correct"] else " not"
        properties: list[str | Marker] = []
        for text in row.get("references", ()):
            properties += [Marker.BOP, f" {text}", Marker.EOP]
        examples.append(
            Example(
                key=(row["id"], row["choice"]),
                opening=(Marker.BOS, f" question: {row['question']} The answer is"),
                prompt=(f"{negation} {row['choice_text']} because", Marker.BOP),
                target=(*properties[1:], Marker.EOS),
            )
        )
    return examples


def free_flow_examples(
    free_flow: pl.DataFrame, properties: Mapping[str, Sequence[Sequence[str]]] | None = None
) -> list[Example]:
    """XGF-I, or XGF-II when given each question's properties, grouped by choice."""
    return [
        Example(
            key=(row["id"],),
            opening=(),
            prompt=(Marker.BOS, _facts(properties[row["id"]] if properties else []) + _asked(row)),
            target=(f" {row.get('reference', '')}", Marker.EOS),
        )
        for row in free_flow.iter_rows(named=True)
    ]


def properties_by_question(table: pl.DataFrame, column: str) -> dict[str, list[list[str]]]:
    """Each question's lists of properties, in the order of the choices' labels."""
    return dict(table.sort("id", "choice").group_by("id").agg(column).iter_rows())


def _facts(groups: Sequence[Sequence[str]]) -> str:
    return "".join(f" {' '.join(group)}." for group in groups if group)


def _asked(row: Mapping[str, Any]) -> str:
    return (
        f" question: {row['question']} The options are {', '.join(row['choices'])}."
        f" The best answer is {row['answer_text']} because"
    )
