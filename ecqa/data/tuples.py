"""Questions in the cleaned forms that systems read. No annotation is looked at here."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from ecqa.data.tables import ASKED_FREE_FLOW, ASKED_TUPLES
from ecqa.data.text import Protocol, clean, clean_free_flow, fold

QuestionRow = Mapping[str, Any]


def right_choices(question: QuestionRow, protocol: Protocol = "corrected") -> list[bool]:
    """A choice that repeats the answer's text is right too."""
    choices = [fold(choice.strip(), protocol) for choice in question["choices"]]
    answer = choices[question["labels"].index(question["answer"])]
    return [choice == answer for choice in choices]


def tuple_rows(question: QuestionRow, protocol: Protocol) -> list[dict[str, Any]]:
    text, marks = clean(question["question"], protocol), right_choices(question, protocol)
    return [
        {
            "id": question["id"],
            "choice": label,
            "question": text,
            "choice_text": clean(choice.strip(), protocol),
            "correct": correct,
        }
        for label, choice, correct in zip(
            question["labels"], question["choices"], marks, strict=True
        )
    ]


def free_flow_row(question: QuestionRow, protocol: Protocol) -> dict[str, Any]:
    choices = [clean(choice, protocol) for choice in question["choices"]]
    text = clean_free_flow(question["question"], protocol)
    return {
        "id": question["id"],
        # The templates go on after the question, whose question mark has become a full stop.
        "question": text if protocol == "released" else text.removesuffix("."),
        "choices": choices,
        "answer_text": choices[question["labels"].index(question["answer"])],
    }


def asked_tuples(questions: pl.DataFrame, protocol: Protocol) -> pl.DataFrame:
    rows = questions.iter_rows(named=True)
    return ASKED_TUPLES.of(row for question in rows for row in tuple_rows(question, protocol))


def asked_free_flow(questions: pl.DataFrame, protocol: Protocol) -> pl.DataFrame:
    return ASKED_FREE_FLOW.of(free_flow_row(q, protocol) for q in questions.iter_rows(named=True))
