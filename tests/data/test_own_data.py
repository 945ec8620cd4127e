import json
import shutil
from itertools import product

import polars as pl
import pytest

from ecqa.data.facts import read_facts
from ecqa.data.matching import free_flow_rows, match_tuples
from ecqa.data.questions import read_questions
from ecqa.data.sources import fetch
from ecqa.errors import InputError


def joined(questions):
    return pl.DataFrame(
        {
            "q_no": row["id"],
            "q_concept": row["concept"],
            "q_text": row["question"],
            **{f"q_op{number}": text for number, text in enumerate(row["choices"], 1)},
            "q_ans": row["choices"][row["labels"].index(row["answer"])],
            "taskA_pos": "\n".join(row["positives"]),
            "taskA_neg": "\n".join(row["negatives"]),
            "taskB": row["explanation"],
        }
        for row in questions.iter_rows(named=True)
    )


def read(source, tmp_path):
    fetch(source, tmp_path / "raw")
    return read_questions(tmp_path / "raw", "corrected")[0]


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return tmp_path / "source"


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("cqa_data.csv", lambda table, path: table.with_row_index("").write_csv(path)),
        ("Mine.CSV", lambda table, path: table.write_csv(path, separator=";", include_bom=True)),
        ("validation.parquet", pl.DataFrame.write_parquet),
    ],
)
def test_one_joined_file_gives_the_official_table(sample_questions, source, tmp_path, name, write):
    write(joined(sample_questions), source / name)
    assert read(source / name, tmp_path).equals(sample_questions)


@pytest.mark.parametrize(
    ("train", "test"),
    [("train-0-of-1", "cqa_test"), ("Training", "testing"), ("myTrain", "TESTSET")],
)
def test_a_file_for_each_split(sample, source, tmp_path, train, test):
    questions, _ = read_questions(sample, "corrected", seed=5)
    for split, name in {"train": train, "val": "validation", "test": test}.items():
        joined(questions.filter(split=split)).write_parquet(source / f"{name}.parquet")
    joined(questions).write_csv(source / "cqa_data.csv")
    assert read(source, tmp_path).equals(questions)
    (source / "validation.parquet").rename(source / "tuning.parquet")
    with pytest.raises(InputError, match=r"tuning\.parquet: other tables here are splits"):
        read_questions(source, "corrected")
    (source / "tuning.parquet").unlink()
    with pytest.raises(InputError, match="the val split has no annotated question"):
        read_questions(source, "corrected")


def test_a_split_column_is_kept_and_a_shuffle_is_announced(sample, source, capsys):
    questions, _ = read_questions(sample, "corrected", seed=5)
    assert "states no splits, so its 80 questions are shuffled" in capsys.readouterr().err
    table = joined(questions).with_columns(Split=questions["split"].replace("val", "Dev"))
    table.write_csv(source / "mine.csv")
    assert read_questions(source, "corrected")[0].equals(questions)
    assert not capsys.readouterr().err
    table.with_columns(pl.col("Split").replace("Dev", "other")).write_csv(source / "mine.csv")
    with pytest.raises(InputError, match=r"mine.csv:\d+: `split` must be train"):
        read_questions(source, "corrected")


def test_real_downloads_give_the_official_tables(shared, tmp_path):
    official = read_questions(shared / "data", "released")[0].filter(split="val")
    downloads = [
        read(shared / "data-forms" / name, tmp_path / name).with_columns(split=pl.lit("val"))
        for name in ("cqa_data_val.csv", "validation.parquet")
    ]
    for table, protocol in product((match_tuples, free_flow_rows), ("corrected", "released")):
        expected = table(official, protocol)
        assert all(table(ours.sort("id"), protocol).equals(expected) for ours in downloads)


def test_two_to_ten_choices_without_free_flow_text(source, tmp_path):
    rows = [
        {
            "q_no": count,
            "q_text": "Which?",
            "q_ans": "b",
            "taskA_pos": "x2 is",
            "taskA_neg": "no x1",
        }
        | {f"q_op{number}": f"X{number}" for number in range(1, count + 1)}
        for count in range(2, 11)
    ]
    pl.DataFrame(rows).write_csv(source / "mine.tsv", separator="\t")
    questions = read(source, tmp_path).sort(pl.col("id").cast(int))
    assert questions["choices"].list.len().to_list() == list(range(2, 11))
    assert set(questions["answer"]) == {"B"}
    assert set(questions["explanation"]) == {""}
    assert match_tuples(questions.head(1), "corrected")["references"].to_list() == [
        ["no x1"],
        ["x2 is"],
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"q_ans": "nothing"}, "row 3: the answer 'nothing' is not among the choices"),
        ({"q_no": "sample-001"}, "row 3: 'sample-001' has a different record at .*row 1"),
        ({"q_op2": "A", "q_ans": "A"}, "row 3: the answer 'A' is the label .* Write label:A or"),
        ({"q_ans": "2"}, "row 3: the answer 2 may count the choices from 0 or from 1"),
        ({"q_no": ""}, "row 3: id"),
        ({"q_text": " "}, "row 3: the question or one of its choices is blank"),
        ({"q_text": "x" * 10_001}, "row 3: question: .* at most 10000 characters"),
        ({"taskA_neg": "x\n" * 101}, "row 3: negatives: .* at most 100 items"),
        ({"q_op11": "x"}, "row 3: q_op11: the limit is 10 choices"),
        (dict.fromkeys(["q_op2", "q_op3", "q_op4", "q_op5"]), "row 3: choices: .* at least 2"),
    ],
)
def test_a_bad_row_is_named(sample_questions, source, change, message):
    rows = joined(sample_questions.sort("id")).to_dicts()
    rows[2] |= change
    pl.DataFrame(rows).write_parquet(source / "mine.parquet")
    with pytest.raises(InputError, match=f"mine.parquet: {message}"):
        read_questions(source, "corrected")


def test_a_cut_off_table_is_an_error(sample_questions, source):
    (source / "mine.csv").write_text(joined(sample_questions).write_csv()[:-20])
    with pytest.raises(InputError, match=r"mine.csv:\d+: a quotation mark"):
        read_questions(source, "corrected")


def test_json_lines_saved_with_carriage_returns_or_as_an_array(sample, sample_questions, tmp_path):
    path = shutil.copytree(sample, tmp_path / "data") / "ecqa.jsonl"
    lines = path.read_text().splitlines()
    path.write_text("\r".join(lines), newline="")
    assert read_questions(path.parent, "corrected")[0].equals(sample_questions)
    path.write_text(json.dumps(list(map(json.loads, lines)), indent=1))
    assert read_questions(path.parent, "corrected")[0].equals(sample_questions)


def test_a_clone_of_the_data_set(sample, sample_questions, tmp_path):
    clone = shutil.copytree(sample, tmp_path / "clone")
    (clone / "cqa").mkdir()
    for path in clone.glob("*_rand_split.jsonl"):
        path.rename(clone / "cqa" / path.name)
    assert read(clone, tmp_path).equals(sample_questions)
    assert read_questions(clone, "corrected")[0].equals(sample_questions)


LONG = " ".join(["word"] * 30)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("facts.txt", f"\ufeffCats, too, purr.\r\n\r\n?!\r{LONG}"),
        ("Facts.csv", f'My facts\n\nid;Text\n1;"Cats, too, purr."\n2;?!\n3;{LONG}\n'),
        ("facts.csv", f'fact\n"Cats, too, purr."\n?!\n{LONG}\n'),
        ("facts.tsv", f"text\nCats, too, purr.\n?!\n{LONG}\n"),
        ("facts.tsv", f'id\ttext\n1\t"Cats, too, purr.\n2\t?!\n3\t{LONG}"\n'),
        ("facts.parquet", None),
    ],
)
def test_own_facts(source, name, content):
    if content is None:
        pl.DataFrame({"sentence": ["Cats, too, purr.", None, LONG]}).write_parquet(source / name)
    else:
        (source / name).write_text(content, newline="")
    facts, dropped = read_facts(source, "corrected")
    assert facts["text"].to_list() == ["cats too purr", LONG]
    assert dropped == {"facts without a word": 1}


def test_facts_keep_their_numbers_and_a_fact_of_several_lines_is_announced(source, capsys):
    (source / "facts.csv").write_text('text\nA mile is 1.6 km\n"Ice is\n-5 degrees"\n')
    facts = read_facts(source, "corrected")[0]["text"].to_list()
    assert facts == ["a mile is 1.6 km", "ice is -5 degrees"]
    assert "facts.csv:3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("facts.txt", "a\n" + "b" * 10_001, "facts.txt:2: 10001 characters; the limit"),
        ("facts.txt", "\n", "facts.txt: it has no facts"),
        ("facts.csv", "cats purr\n", "facts.csv: no header names"),
        ("facts.csv", "text\ncats, too, purr\n", "facts.csv:2: 3 cells under 1 columns"),
    ],
)
def test_bad_facts(source, name, content, message):
    (source / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_facts(source, "corrected")
