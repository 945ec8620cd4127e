"""Two studies' ratings of explanations of CommonsenseQA's questions, from their official files."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from ecqa.data.cells import Record, text_in
from ecqa.data.columns import Sheet
from ecqa.data.matching import free_flow_rows, match_tuples
from ecqa.data.records import read_records
from ecqa.data.sources import download, read_addresses
from ecqa.data.text import Protocol, clean
from ecqa.errors import InputError
from ecqa.progress import notify
from ecqa.scoring.files import gold_entries
from ecqa.scoring.ratings import Rated, rated, rated_entries
from ecqa.scoring.rows import questions_of

FEB = "FEB"
_FEB_FILES = {
    "gpt3": "feb/gpt3_Batch_4602626_batch_results_gpt3.csv",
    "3b": "feb/3b_Batch_4602792_batch_results_ecqa_unifiedqa_t5_3b.csv",
    "large": "feb/large_Batch_4602791_batch_results_unifiedqa_t5_large.csv",
    "base": "feb/base_Batch_4602789_batch_results_unifiedqa_t5_base.csv",
}
_WIEGREFFE_FILE = "few_shot_explanations/commonsenseqa_train.csv"
FILES = (*_FEB_FILES.values(), _WIEGREFFE_FILE)
_FEB_GRADES = {"yes": 1, "w_yes": 2 / 3, "w_no": 1 / 3, "no": 0}

QuestionRow = Mapping[str, Any]
# Where it stands, its question if the data has that, its system, the explanation and its rating.
_Judgement = tuple[str, QuestionRow | None, str, str, float]


def in_test_part(question: QuestionRow) -> bool:
    return str(question["id"]).startswith(tuple("abcdef"))


def in_development_part(question: QuestionRow) -> bool:
    return not in_test_part(question) and question["split"] != "test"


def read_studies(
    source: Path, questions: pl.DataFrame, protocol: Protocol, part: Callable[[QuestionRow], bool]
) -> dict[str, Rated]:
    """From a folder or a list of addresses. An explanation is the right choice's one property."""
    files, rows = _files(source), questions.to_dicts()
    studies = {
        FEB: _feb(files, rows),
        "Wiegreffe et al.": _wiegreffe(files[_WIEGREFFE_FILE], rows),
    }
    found = {}
    for name, judgements in studies.items():
        records, unknown = list[Record](), 0
        for where, question, system, text, rating in judgements:
            unknown += question is None
            if question and part(question):
                fields = {"id": question["id"], "choice": question["answer"], "properties": [text]}
                records.append((where, {**fields, "system": system, "rating": rating}))
        if unknown:
            notify(f"{name}: left out {unknown} ratings of questions that the data lacks")
        if records:
            found[name] = against_gold(
                Sheet(name, records, [*records[0][1]], ()), questions, protocol
            )
    return found


def against_gold(sheet: Sheet, questions: pl.DataFrame, protocol: Protocol) -> Rated:
    """A table of ratings, with the references in a table of questions."""
    ids = [text_in(record, "id") for record in sheet.records]
    wanted = questions.filter(pl.col("id").is_in(ids)).unique("id", keep="last")
    tuples = match_tuples(wanted, protocol)
    asked = questions_of(tuples)
    entries = rated_entries(sheet, asked, protocol, with_references=False)
    gold = free_flow_rows(wanted, protocol) if entries.free_flow else tuples
    return rated(sheet, entries, gold_entries(gold, "the gold", protocol), asked, protocol)


def _files(source: Path) -> dict[str, Path]:
    if source.is_dir():
        found = {name: source / name for name in FILES if (source / name).is_file()}
    else:
        found = {name: download(own) for name, own in read_addresses(source, FILES).items()}
    if missing := [name for name in FILES if name not in found]:
        raise InputError(f"{source}: it lacks {', '.join(missing)}")
    return found


def _feb(files: Mapping[str, Path], questions: list[dict[str, Any]]) -> Iterator[_Judgement]:
    """A record is one rater's ten questions, each with a system's explanation and ECQA's own."""
    by_choices = defaultdict(list)
    for question in questions:
        answer = str(question["labels"].index(question["answer"]))
        by_choices[*map(clean, question["choices"]), answer].append(question)
    for system, name in _FEB_FILES.items():
        for record in read_records(files[name], ("input.gt_1", "input.1_gt_idx")):
            for n in range(1, 11):
                choices = (_cell(record, f"input.answer_{n}_{letter}") for letter in "abcde")
                alike = by_choices[*map(clean, choices), _cell(record, f"input.gt_{n}")]
                # One file lacks the column of the first question.
                text = clean(text_in(record, f"input.question_{n}"))
                same = (q for q in alike if not text or clean(q["question"]) == text)
                side, place = ("j", 2) if _cell(record, f"input.{n}_gt_idx") == "0" else ("i", 1)
                if (grade := _cell(record, f"answer.{n}-e{place}")) not in _FEB_GRADES:
                    raise InputError(f"{record[0]}: {grade!r} is not one of FEB's ratings")
                explanation = _cell(record, f"input.explanation_{n}_{side}")
                yield record[0], next(same, None), system, explanation, _FEB_GRADES[grade]


def _wiegreffe(path: Path, questions: list[dict[str, Any]]) -> Iterator[_Judgement]:
    """A record is one rater's judgement of five explanations by GPT-3."""
    by_id = {question["id"]: question for question in questions}
    for record in read_records(path, ("input.id", "answer.acceptable")):
        question = by_id.get(_cell(record, "input.id"))
        accepted = _cell(record, "answer.acceptable").split("|")
        for n in "12345":
            yield (
                record[0],
                question,
                "",
                _cell(record, f"input.explanation_{n}"),
                int(n in accepted),
            )


def _cell(record: Record, column: str) -> str:
    if column not in record[1]:
        raise InputError(f"{record[0]}: `{column}` is missing")
    return text_in(record, column)
