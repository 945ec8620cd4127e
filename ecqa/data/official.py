"""CommonsenseQA, ECQA and CoS-E in their official JSON Lines."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from ecqa.data.files import ANNOTATION_FILE, COSE_FILES, QUESTION_FILES
from ecqa.data.items import Annotation, Located, Question, Text, checked
from ecqa.data.lines import read_json_lines
from ecqa.errors import InputError


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Choice(_Part):
    label: str
    text: str


class _Body(_Part):
    stem: str
    choices: list[_Choice]
    question_concept: str = ""


class _Question(_Part):
    id: str
    question: _Body
    answerKey: str


class _CoseLine(_Part):
    id: str
    explanation: dict[str, Text]


def question_in(where: str, fields: Mapping[str, Any]) -> Located[Question]:
    _, record = checked(_Question, where, fields)
    flat = {
        "id": record.id,
        "question": record.question.stem,
        "concept": record.question.question_concept,
        "labels": [choice.label for choice in record.question.choices],
        "choices": [choice.text for choice in record.question.choices],
        "answer": record.answerKey,
    }
    return checked(Question, where, flat)


def questions_in(folder: Path) -> Iterator[Located[Question]]:
    """The second of CommonsenseQA's files is optional."""
    first, second = (folder / name for name in QUESTION_FILES)
    for path in (first, second) if second.exists() else (first,):
        yield from (question_in(*line) for line in read_json_lines(path))


def annotations_in(folder: Path) -> tuple[dict[str, Located[Annotation]], Counter[str]]:
    """Each id's first whole record, as in the authors' script, and counts of the others."""
    path = folder / ANNOTATION_FILE
    found: dict[str, Located[Annotation]] = {}
    dropped: Counter[str] = Counter()
    for where, fields in read_json_lines(path):
        if not fields.keys() >= {"positives", "negatives"}:
            dropped["annotations without `positives` or `negatives`"] += 1
        elif (annotation := checked(Annotation, where, fields)[1]).id in found:
            dropped["annotations that repeat an id"] += 1
        else:
            found[annotation.id] = where, annotation
    if not found:
        raise InputError(f"{path}: it has no annotations with `positives` and `negatives`")
    return found, dropped


def cose_in(folder: Path) -> dict[str, str]:
    """The open-ended explanation of each question, from those of CoS-E's files that are there."""
    paths = [folder / name for name in COSE_FILES if (folder / name).exists()]
    lines = (checked(_CoseLine, *line)[1] for path in paths for line in read_json_lines(path))
    return {line.id: line.explanation.get("open-ended", "") for line in lines}
