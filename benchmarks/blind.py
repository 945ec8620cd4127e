"""Have several sources' explanations read blind, and record the reader's labels.

`sheets` shuffles them into files for the reader, and `record` joins the labels to their sources.
Both need the same arguments.
"""

import random
import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ecqa.data.lines import read_lines
from ecqa.data.matching import free_flow_rows, match_tuples
from ecqa.data.questions import read_questions
from ecqa.data.splits import in_split
from ecqa.data.text import clean
from ecqa.data.writing import write_whole
from ecqa.errors import InputError
from ecqa.scoring.rows import cleaned

_QUESTIONS, _QUESTIONS_ON_A_SHEET = 60, 20
_LABELS = {"I": (True, False), "F": (False, True), "B": (True, True), "N": (False, False)}
_INSTRUCTIONS = """\
Each numbered item explains why a choice is right or wrong, or is a paragraph about the whole
question. Capitals and punctuation were removed, and | parts an item's statements. Judge the
content of each item by itself, and not its grammar or style. Give it one letter:

I  Informative: it states a true fact that is not in the question or the choices, and that bears on
   why this choice is right or wrong. Nothing in it is false.
F  False: something in it is false, as an ordinary reader would understand it, and nothing is
   informative. Flatly denying what is really possible or common is false, and so is contradicting
   the given answer.
B  Both: it has such a true fact, and also something false.
N  Neither: nothing is false, but it only restates, gives a verdict, or is beside the point.

Write a line for each item, with its number and letter, as in `17 I`.
"""


class Item(NamedTuple):
    id: str
    # Empty for a paragraph.
    choice: str
    source: str
    text: str


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("sheets", "record"))
    parser.add_argument("split", choices=("val", "test"))
    parser.add_argument("folder", type=Path, help="for the sheets, and the reader's *.labels")
    parser.add_argument("sources", nargs="+", metavar="NAME=FILE", help="or `gold`")
    parser.add_argument("--data", type=Path, default=Path("data/cpu/raw"))
    options = parser.parse_args()
    questions = in_split(read_questions(options.data, "corrected")[0], options.split, _QUESTIONS)
    items = sorted(item for source in options.sources for item in _items(source, questions))
    random.Random(0).shuffle(items)
    items.sort(key=lambda item: (item.id, not item.choice, item.choice))
    if options.step == "sheets":
        sheets = enumerate(_sheets(items, questions), 1)
        write_whole({options.folder / f"{number}.txt": text for number, text in sheets})
    else:
        record = Path("metrics", "reading", f"{options.split}.csv")
        write_whole({record: _labelled(items, options.folder).write_csv()})


def _items(source: str, questions: pl.DataFrame) -> Iterator[Item]:
    name, _, file = source.partition("=")
    if file:
        tables = {name: (pl.read_ndjson if file.endswith(".jsonl") else pl.read_parquet)(file)}
    else:
        tables = {
            name: match_tuples(questions, "corrected").rename({"references": "properties"}),
            f"{name}-free-flow": free_flow_rows(questions, "corrected").select(
                "id", explanation="reference"
            ),
        }
    # The authors' files name a choice by its text.
    label_of = {
        (id_, clean(text)): label
        for id_, labels, texts in questions.select("id", "labels", "choices").rows()
        for label, text in zip(labels, texts, strict=True)
    }
    for own, table in tables.items():
        keys = ["id"] if (free_flow := "explanation" in table.columns) else ["id", "choice"]
        rows = table.join(questions, on="id", how="semi", maintain_order="left")
        for row in rows.unique(keys, keep="first").iter_rows(named=True):
            texts = cleaned([row["explanation"]] if free_flow else row["properties"], free_flow)
            # The gold has no row where no property names the choice.
            if texts or file:
                choice = row.get("choice", "")
                if choice and file.endswith(".jsonl"):
                    choice = label_of[row["id"], clean(choice)]
                yield Item(row["id"], choice, own, " | ".join(texts) or "(nothing)")


def _sheets(items: list[Item], questions: pl.DataFrame) -> Iterator[str]:
    asked, blocks = {row["id"]: row for row in questions.to_dicts()}, []
    for id_, of_question in groupby(enumerate(items, 1), lambda own: own[1].id):
        row = asked[id_]
        choices: Mapping[str, str] = dict(zip(row["labels"], row["choices"], strict=True))
        lines = [f"QUESTION {row['question']}", f"CHOICES {'; '.join(row['choices'])}"]
        lines.append(f"ANSWER {choices[row['answer']]}")
        for label, of_choice in groupby(of_question, lambda own: own[1].choice):
            side = "right" if label == row["answer"] else "wrong"
            lines.append(f"- {choices[label]} ({side})" if label else "- paragraphs")
            lines += [f"  {number}. {item.text}" for number, item in of_choice]
        blocks.append("\n".join(lines) + "\n")
    for start in range(0, len(blocks), _QUESTIONS_ON_A_SHEET):
        yield "\n".join([_INSTRUCTIONS, *blocks[start : start + _QUESTIONS_ON_A_SHEET]])


def _labelled(items: list[Item], folder: Path) -> pl.DataFrame:
    labels = {}
    for where, line in (own for file in folder.glob("*.labels") for own in read_lines(file)):
        number, _, letter = line.strip().partition(" ")
        if not number.isdecimal() or letter not in _LABELS:
            raise InputError(f"{where}: a line has a number and one of {', '.join(_LABELS)}")
        labels[int(number)] = _LABELS[letter]
    if odd := labels.keys() ^ set(range(1, len(items) + 1)):
        raise InputError(f"{folder}: the labels and the sheets differ at item {min(odd)}")
    rows = [(i.source, i.id, i.choice or None, *labels[n]) for n, i in enumerate(items, 1)]
    columns = ["source", "id", "choice", "informative", "false"]
    return pl.DataFrame(rows, columns, orient="row").sort(columns[:3])


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"error: {error}")
