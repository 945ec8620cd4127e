"""The questions that a user asks to have explained."""

from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from ecqa.data import joined, official
from ecqa.data.items import Question, checked, label_of
from ecqa.data.records import Record, read_records, text_in, texts_in
from ecqa.errors import InputError

_COLUMNS = ("question", "choices", "answer")


def question_of(
    text: str, choices: Sequence[str], answer: str, id_: str = "1", where: str = ""
) -> Question:
    """The answer is one of the choices, or its label: A for the first."""
    if isinstance(choices, str):
        raise InputError("the choices must be a list of texts")
    labelled = dict(zip(ascii_uppercase, choices, strict=False))
    fields = {"id": id_, "question": text, "choices": list(choices), "labels": list(labelled)}
    return checked(Question, where, {**fields, "answer": label_of(answer, labelled)})[1]


def read_asked(path: Path) -> list[Question]:
    """A table of `question`, `choices` and `answer`, or questions in a data folder's forms."""
    records = read_records(path, (*_COLUMNS, *joined.QUESTION_COLUMNS))
    return [_question_in(record, number) for number, record in enumerate(records, 1)]


def _question_in(record: Record, number: int) -> Question:
    where, fields = record
    if "q_text" in fields:
        return joined.question_in((where, {"q_no": number, **fields}))[1]
    if isinstance(fields.get("question"), dict):
        return official.question_in(where, {**fields, "answerKey": fields.get("answerkey")})[1]
    if missing := [name for name in _COLUMNS if name not in fields]:
        raise InputError(f"{where}: it lacks the columns {', '.join(missing)}")
    text, answer = text_in(record, "question"), text_in(record, "answer")
    id_ = text_in(record, "id") or str(number)
    return question_of(text, texts_in(record, "choices"), answer, id_, where)
