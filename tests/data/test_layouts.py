import json

import numpy as np
import polars as pl
import pytest

from ecqa.errors import InputError
from ecqa.explaining.asked import question_of, read_asked

TEXT, CHOICES = "What lights a tent?", ["sock", "torch"]
HUB = {"label": ["A", "B"], "text": CHOICES}


def read(tmp_path, row, suffix=".jsonl", **options):
    path = (tmp_path / "questions").with_suffix(suffix)
    if suffix == ".parquet":
        pl.DataFrame([row]).write_parquet(path)
    elif suffix == ".csv":
        pl.DataFrame([{name: str(cell) for name, cell in row.items()}]).write_csv(path)
    else:
        path.write_text(json.dumps(row))
    [asked] = read_asked(path, **options)
    return asked.question, asked.choices, asked.choices[asked.labels.index(asked.answer)]


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet", ".csv"])
@pytest.mark.parametrize(
    "row",
    [
        {"question": TEXT, "choices": CHOICES, "answer": "Torch"},
        {"question": TEXT, "choices": HUB, "answerKey": "B"},
        {"question": TEXT, "choices": {**HUB, "label": ["1", "2"]}, "answerKey": "2"},
        {"question_stem": TEXT, "choices": HUB, "answerKey": "B"},
        {"question": TEXT, "choices": {"A": "sock", "B": "torch"}, "answer": "b"},
        {"q_text": TEXT, "q_op1": "sock", "q_op2": "torch", "q_ans": "torch"},
    ],
)
def test_layouts(tmp_path, row, suffix):
    assert read(tmp_path, row, suffix) == (TEXT, CHOICES, "torch")


def test_the_official_layout_and_a_hubs_as_pandas_prints_it(tmp_path):
    choices = [{"label": "A", "text": "sock"}, {"label": "B", "text": "torch"}]
    official = {"question": {"stem": TEXT, "choices": choices}, "answerKey": "B"}
    arrays = {name: np.array(texts, dtype=object) for name, texts in HUB.items()}
    printed = {"question": TEXT, "choices": arrays, "answerKey": "B"}
    assert read(tmp_path, official) == read(tmp_path, printed, ".csv") == (TEXT, CHOICES, "torch")


def test_numbered_choices_need_their_columns_and_where_an_index_starts(tmp_path):
    row = {"id": "q", "question": TEXT, "choice_0": "sock", "choice_1": "torch", "label": 1}
    columns = {"choices": "[choice_0, choice_1]", "answer": "label"}
    for options, message in [
        ({}, "needs `choices`, but has id, question, choice_0"),
        ({"columns": columns}, "csv:2: the answer 1 may count the choices from 0 or from 1"),
        ({"columns": {**columns, "choices": "[choice_0, choice_1, choise_2]"}}, "finds nothing"),
    ]:
        with pytest.raises(InputError, match=message):
            read(tmp_path, row, ".csv", **options)
    for answer_is, answer in (("index0", "torch"), ("index1", "sock")):
        assert read(tmp_path, row, ".csv", columns=columns, answer_is=answer_is)[2] == answer


def test_an_answer_with_two_readings(tmp_path):
    row = {"question": "Which blood group?", "choices": ["O", "A", "B"], "answer": "A"}
    with pytest.raises(InputError, match="label of the choice 'O', and the text of choice B"):
        read(tmp_path, row)
    for way, meant in (("label", "O"), ("text", "A")):
        assert read(tmp_path, row, answer_is=way)[2] == meant
        assert read(tmp_path, {**row, "answer": f"{way}:A"})[2] == meant


@pytest.mark.parametrize("choices", [HUB, tuple(CHOICES), np.array(CHOICES)])
def test_choices_from_python(choices):
    asked = question_of(TEXT, choices, "B")
    assert (asked.choices, asked.answer) == (CHOICES, "B")


def test_numbers_as_choices():
    assert question_of("2 + 2?", [4, -4, 0.4], "-4").answer == "B"
    for choices in (["2", "4", "6"], {"1": "two", "2": "four"}):
        with pytest.raises(InputError, match="from 0 or from 1"):
            question_of("1 + 1?", choices, 2)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ("sock, torch", "must be a list of texts"),
        (["sock", "", "torch"], "one of its choices is blank"),
        ({"label": ["A"], "text": CHOICES}, "each choice needs one label"),
        ([str(-n) for n in range(30)], "at most 10 items"),
    ],
)
def test_bad_choices(choices, message):
    with pytest.raises(InputError, match=message):
        question_of(TEXT, choices, "A")
