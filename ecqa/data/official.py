"""CommonsenseQA, ECQA and CoS-E in their official JSON Lines."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from ecqa.data.files import ANNOTATION_FILE, COSE_FILES, QUESTION_FILES, official_file
from ecqa.data.items import Annotation, Located, Question, Text, checked
from ecqa.data.layouts import question_in
from ecqa.data.lines import read_json_lines
from ecqa.data.records import read_records
from ecqa.errors import InputError


class _CoseLine(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    id: str
    explanation: dict[str, Text]


def questions_in(folder: Path) -> Iterator[Located[Question]]:
    """The second of CommonsenseQA's files is optional."""
    first, second = (official_file(folder, name) for name in QUESTION_FILES)
    if not first.exists():
        raise InputError(f"{folder}: it needs CommonsenseQA's {first.name}, in it or in cqa/")
    for path in (first, second) if second.exists() else (first,):
        yield from (question_in(record, "answerkey") for record in read_records(path, ()))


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
