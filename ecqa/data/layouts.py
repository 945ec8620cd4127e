"""Questions as people, data hubs and the official files lay them out."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any

from ecqa.data import joined
from ecqa.data.answers import Reading, label_of
from ecqa.data.cells import Record, as_text, text_in, value_in
from ecqa.data.columns import Columns, Sheet
from ecqa.data.items import Located, Question, checked
from ecqa.errors import InputError

COLUMNS = ("id", "question", "choices", "answer")
OTHER_COLUMNS = ("question_stem", "answerkey", *joined.QUESTION_COLUMNS)


def read_question_file(
    table: Any, columns: Mapping[str, str] | None = None, answer_is: Reading | None = None
) -> list[Located[Question]]:
    mapping = Columns(columns, COLUMNS)
    sheet = mapping.read(table, "the questions", OTHER_COLUMNS)
    mapping.check_found([sheet])
    if "q_text" in sheet.own and not sheet.first_of("choices"):
        return [_joined_in(sheet, number, answer_is) for number in range(len(sheet.records))]
    if not sheet.first_of("question", "question_stem"):
        raise sheet.lacking("`question`", "question=SOURCE")
    if not (sheet.first_of("choices") or isinstance(sheet.records[0][1].get("question"), dict)):
        raise sheet.lacking("`choices`", "'choices=[FIRST_COLUMN, SECOND_COLUMN]'")
    if not (answer := sheet.first_of("answerkey", "answer")):
        raise sheet.lacking("`answer`", "answer=SOURCE")
    numbered = enumerate(sheet.records, 1)
    return [question_in(record, answer, answer_is, str(number)) for number, record in numbered]


def _joined_in(sheet: Sheet, index: int, answer_is: Reading | None) -> Located[Question]:
    where, fields = sheet.records[index]
    renamed = {"id": "q_no", "question": "q_text", "answer": "q_ans"}
    mapped = {renamed[name]: fields[name] for name in sheet.mapped}
    return joined.question_in((where, {"q_no": index + 1, **fields, **mapped}), answer_is, True)


def question_in(
    record: Record, answer_column: str, answer_is: Reading | None = None, default_id: str = ""
) -> Located[Question]:
    where, fields = record
    # The official files nest what data hubs lay flat.
    if isinstance(body := fields.get("question"), dict):
        record = where, {**fields, **body, "question": body.get("stem")}
    labels, texts = _choices_in(record)
    answer = text_in(record, answer_column)
    label = label_of(
        answer,
        dict(zip(labels, texts, strict=False)),
        answer_is or ("label" if answer_column == "answerkey" else None),
        where,
        is_number=isinstance(fields.get(answer_column), int | float),
    )
    flat = {
        "id": text_in(record, "id") or default_id,
        "question": text_in(record, "question") or text_in(record, "question_stem"),
        "concept": text_in(record, "question_concept"),
        "labels": labels,
        "choices": texts,
        "answer": label or answer,
    }
    return checked(Question, where, flat)


def _choices_in(record: Record) -> tuple[list[str], list[str]]:
    where, given = record[0], value_in(record, "choices")
    labels: Any = None
    match given:
        case str():
            texts = list(filter(str.strip, given.splitlines()))
        case {"text": list(texts)}:
            labels = given.get("label")
        case dict():
            labels, texts = list(given), list(given.values())
        case [dict(), *_] if all(isinstance(choice, dict) for choice in given):
            texts = [choice.get("text") for choice in given]
            labels = [choice.get("label") for choice in given] if "label" in given[0] else None
        case list():
            texts = given
        case _:
            raise InputError(f"{where}: the choices must be a list of texts")
    trimmed = [as_text(text, where, "choices") for text in texts]
    texts = [
        raw if text and isinstance(raw, str) else text
        for raw, text in zip(texts, trimmed, strict=True)
    ]
    if labels is None:
        # Only spare cells at the end are no choices: a gap would move the later labels.
        while texts and not texts[-1]:
            texts.pop()
        return list(ascii_uppercase[: len(texts)]), texts
    if not isinstance(labels, list) or len(labels) != len(texts):
        raise InputError(f"{where}: each choice needs one label")
    return [as_text(label, where, "choices") for label in labels], texts
