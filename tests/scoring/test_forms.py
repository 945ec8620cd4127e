"""The forms in which people have predictions and references."""

import json

import numpy as np
import polars as pl
import pytest

import ecqa
from ecqa.errors import InputError

GOLD = [{"id": "q1", "reference": "Ovens bake."}, {"id": "q2", "reference": "Keys open locks."}]
MINE = [{"id": row["id"], "explanation": row["reference"]} for row in GOLD]


def exact(systems, references=GOLD, **options):
    results = ecqa.score(systems, references, "exact", **options)
    return [result.scores["exact"].value for result in results]


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        (
            "p.csv",
            "Run 7\nKey;explanation;Model Output\nq1;x;Ovens bake\nq2;y;Keys open locks\n",
            {"ID": "key", "explanation": "Model Output"},
        ),
        (
            "p.jsonl",
            [{**row, "explanation": {"open-ended": row["explanation"]}} for row in MINE],
            {"explanation": 'explanation."open-ended"'},
        ),
        (
            "p.jsonl",
            [{"id": 1, "custom_id": r["id"], "Body": [{"Text": r["explanation"]}]} for r in MINE],
            {"id": "custom_id", "explanation": "Body[0].Text"},
        ),
    ],
)
def test_a_column_is_a_name_or_an_expression_and_other_files_keep_their_own(
    write, name, content, columns
):
    assert exact([write(name, content), MINE], columns=columns) == [100, 100]


def test_the_references_own_explanation_is_not_replaced():
    both = [{**row, "output": "Cats purr."} for row in MINE]
    assert exact(both, both, columns={"explanation": "output"}) == [0]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (
            {"explanation": "outptu"},
            r"not among its columns \(id, explanation\), and finds nothing",
        ),
        ({"explanation": "a.open-ended"}, "needs quotes"),
        ({"explanation": "abs(id)"}, "row 1: --column abs"),
        ({"text": "explanation"}, "--column sets one of id, choice"),
    ],
)
def test_a_mistaken_column(columns, message):
    with pytest.raises(InputError, match=message):
        exact(MINE, columns=columns)


def test_tables_in_memory():
    import datasets
    import pandas as pd

    rows = [
        {"id": 1, "choice": "A", "properties": ["x", "y"], "references": ["x"]},
        {"id": 2, "choice": "A", "properties": None, "references": ["x"]},
    ]
    arrays = [{**row, "references": np.array(row["references"])} for row in rows]
    systems = {
        "dicts": rows,
        "generator": iter(arrays),
        "pandas": pd.DataFrame(arrays).convert_dtypes().set_index("id"),
        "polars": pl.DataFrame(rows),
        "lazy": pl.LazyFrame(rows),
        "datasets": datasets.Dataset.from_list(rows),
    }
    scorer = ecqa.Scorer(metrics="exact")
    results = scorer(systems)
    assert [result.system.name for result in results] == list(systems)
    del systems["generator"]
    for result in results + [scorer.score(table)[0] for table in systems.values()]:
        assert [row.id for row in result.system.rows] == ["1", "2"]
        assert (result.scores["exact"].value, result.system.missing) == (33.33, 1)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "nothing to score"),
        (MINE[0], "a mapping names systems"),
        ({"mine": ["Ovens bake."]}, "mine: row 1: each row must be a dict, not a str"),
        (3, "expected a file, a list of dicts"),
    ],
)
def test_what_is_no_table(given, message):
    with pytest.raises(InputError, match=message):
        exact(given)


@pytest.mark.parametrize("option", ["protocol", "split", "answer_is", "choice_is"])
def test_an_unknown_value_of_an_option(option):
    with pytest.raises(InputError, match=f"`{option}` is one of"):
        exact(MINE, **{option: "other"})


def test_a_scorer_reads_its_references_once(write):
    scorer = ecqa.Scorer(path := write("g.jsonl", GOLD), "exact")
    path.unlink()
    assert [scorer(rows)[0].scores["exact"].value for rows in (MINE, MINE[:1])] == [100, 50]


@pytest.mark.parametrize("cell", [json.dumps, str, "\n".join])
def test_the_best_of_several_references_counts(write, sample, paragraphs, cell):
    gold = [{"id": r["id"], "references": ["Zorbs glow.", r["explanation"]]} for r in paragraphs]
    saved = pl.DataFrame({**row, "references": cell(row["references"])} for row in gold)
    for references in (gold, write("g.csv", saved.write_csv())):
        scorer = ecqa.Scorer(references, ["rouge", "novel"], questions=sample)
        scored = scorer(paragraphs)[0].row_scores
        assert min(score.value for score in scored["rouge"]) == pytest.approx(1)
        assert max(score.value for score in scored["novel"]) == 1


def test_splits_of_a_folder(sample, sample_questions):
    from ecqa.data.questions import read_questions

    everything = sample_questions.select("id", "explanation")
    with pytest.raises(InputError, match="56 in train, 8 in val: give --split all"):
        exact(everything, sample)
    assert exact(everything, sample, split="all") == [100]
    pipelines = read_questions(sample, "corrected", seed=7)[0].filter(split="test")
    assert exact(pipelines.select("id", "explanation"), sample, split_seed=7) == [100]


def test_a_joined_table_is_scored_whole_and_a_folder_needs_only_the_scored_split(write, tmp_path):
    header = "q_no,q_text,q_op1,q_op2,q_ans,taskA_pos,taskA_neg,taskB\n"
    rows = [f"{r['id']},Why?,x,y,x,x is,y is not,{r['reference']}\n" for r in GOLD]
    table = write("gold.csv", header + "".join(rows))
    assert exact(MINE, table) == [100]
    assert exact([{"id": "q1", "choice": "y", "properties": ["Y is not."]}], table) == [25]
    table.rename(tmp_path / "testing.csv")
    assert exact(MINE, tmp_path) == [100]
    with pytest.raises(InputError, match="the test split has no annotated question"):
        exact(MINE, tmp_path, split_seed=0)  # as in the pipeline, a fifth of two is none
