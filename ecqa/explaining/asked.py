"""The questions that a user asks to have explained."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ecqa.data.answers import Reading
from ecqa.data.cells import native
from ecqa.data.items import Question
from ecqa.data.layouts import question_in, read_question_file
from ecqa.data.options import one_of
from ecqa.errors import InputError


def question_of(
    text: str,
    choices: Sequence[str] | Mapping[str, Any],
    answer: str | int,
    id_: str = "1",
    where: str = "",
    answer_is: Reading | None = None,
) -> Question:
    """The choices are texts, or labels and texts as data hubs give them.

    The answer is one of them, or its label: A for the first, unless they have labels of their own.
    """
    if isinstance(choices, str | set):
        raise InputError("the choices must be a list of texts")
    fields = native({"id": id_, "question": text, "choices": choices, "answer": answer})
    reading = one_of(Reading, answer_is, "answer_is")
    return question_in((where or "the question", fields), "answer", reading)[1]


def read_asked(
    path: Path, columns: Mapping[str, str] | None = None, answer_is: Reading | None = None
) -> list[Question]:
    """A table of `question`, `choices` and `answer`, or questions in a data hub's forms."""
    reading = one_of(Reading, answer_is, "answer_is")
    return [question for _, question in read_question_file(path, columns, reading)]
