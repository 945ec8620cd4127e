import json

import polars as pl
import pytest

import ecqa
from ecqa.errors import InputError

GOLD = [
    {"id": "q1", "choice": "oven", "correct": True, "references": ["ovens bake", "bread is baked"]},
    {"id": "q1", "choice": "lake", "correct": False, "references": ["a lake is wet"]},
    {"id": "q2", "choice": "key", "correct": True, "references": ["keys open locks"]},
]
PREDICTED = [
    {"id": "q2", "choice": "Key", "properties": ["Keys open locks!"]},
    {"id": "q1", "choice": "oven", "properties": ["Ovens, bake.", "cats purr"]},
    {"id": "q1", "choice": "lake", "properties": []},
]


def exact(files, references=None, **options):
    return [result.summary() for result in ecqa.score(files, references, ["exact"], **options)]


def test_rows_join_by_key_and_raw_text_scores_as_cleaned(write):
    [system] = exact(write("p.jsonl", PREDICTED), write("g.jsonl", GOLD))
    score = system["scores"]["exact"]
    assert (score["value"], score["right"]["value"], score["wrong"]["value"]) == (50, 75, 0)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "p.csv",
            'id,choice,properties\nq2,key,keys open locks\nq1,oven,"ovens bake\ncats"\nq1,lake,\n',
        ),
        (
            "p.CSV",
            "\ufeffMy run, v2\r\n\r\n;ID; Choice ;Properties\r\n0;q2;KEY;keys open locks\r\n;;;\r\n"
            '1;q1;oven;"ovens bake\r\ncats"\r\n2;q1;lake;\r\n',
        ),
        (
            "p.tsv",
            'id\tchoice\tproperties\nq2\tkey\t["keys open locks"]\n'
            "q1\toven\t['ovens bake', \"cat's\"]\nq1\tlake\t[]\n",
        ),
        (
            "p.csv",
            "id,choice,properties\nq2,key,['keys open locks']\n"
            "q1,oven,\"['ovens bake'\n 'cats']\"\nq1,lake,[]",
        ),
        (
            "p.csv",
            "id,choice,properties\nq2,key,\"array(['keys open locks'], dtype=object)\"\n"
            "q1,oven,\"[np.str_('ovens bake'), np.str_('cats'), nan]\"\nq1,lake,[]",
        ),
        (
            "p.csv",
            "id,choice,properties,\nq2,key,keys open locks,0\n"
            'q1,oven,"ovens bake\ncats",1\nq1,lake,,2',
        ),
        ("p.json", json.dumps(PREDICTED, indent=2)),
    ],
)
def test_files_as_users_save_them(write, name, content):
    gold = write("g.jsonl", GOLD)
    assert exact(write(name, content), gold) == exact(write("p.jsonl", PREDICTED), gold)


def test_parquet(write, tmp_path):
    pl.DataFrame(PREDICTED).write_parquet(tmp_path / "p.parquet")
    gold = write("g.jsonl", GOLD)
    assert exact(tmp_path / "p.parquet", gold) == exact(write("p.jsonl", PREDICTED), gold)


def test_a_missing_prediction_scores_zero_and_is_counted(write):
    [system] = exact(write("p.jsonl", PREDICTED[:1]), write("g.jsonl", GOLD))
    assert (system["rows"], system["missing"], system["scores"]["exact"]["value"]) == (3, 2, 33.33)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.jsonl", [{**PREDICTED[0], "id": "q9"}], r"not among the references.*'q9'.*p.jsonl:1"),
        (
            "p.jsonl",
            [PREDICTED[0], {**PREDICTED[0], "properties": ["x"]}],
            r"conflict.*:1 and .*:2",
        ),
        ("p.jsonl", [PREDICTED[0], {"id": "q1", "choice": "oven"}], r":2: `properties` is missing"),
        ("p.jsonl", [{**PREDICTED[0], "properties": [1]}], r":1: `properties` must be a list of"),
        ("p.jsonl", [{**PREDICTED[0], "properties": list(map(str, range(101)))}], "limit is 100"),
        ("p.jsonl", [{"id": "q1", "explanation": "x"}], "the other free-flow"),
        ("p.jsonl", [{"id": "q1", "output": "x"}], "needs `properties` or `explanation`"),
        ("p.jsonl", "", "no rows"),
        ("p.jsonl", [{"key": "q1", "choice": "x", "properties": []}], "--column id=SOURCE"),
        ("p.jsonl", [{**PREDICTED[0], "choice": "A"}], "not their choices.*add --questions"),
        ("p.jsonl", [{**PREDICTED[0], "properties": ["\ud83d"]}], r":1: .* half of a surrogate"),
        pytest.param("p.jsonl", '\n{"id": ' + "[" * 10**6, ":2: .* nested too deeply", id="deep"),
        ("p.json", '[\n{"id": 1},\n{"id" 2}]', r"p.json:3: not valid JSON"),
        ("p.json", '[{"id": 1}, 2]', "item 2: each row must be a JSON object"),
        ("p.csv", "id,output\nq2,x\n", "it has id, output. Say which is which with --column"),
        ("p.csv", "id,choice,properties\nq2,key,['C:\\users']\n", r"p.csv:2: .* starts a list"),
        ("p.csv", "id,choice,properties\nq2,key,keys, open locks\n", r"p.csv:2: 4 cells"),
        ("p.csv", 'id,choice,properties\nq2,key,"keys open\n', r"p.csv:2: a quotation mark"),
        ("p.csv", "id,choice,properties\nq2,key,['a' ... 'b']\n", r"p.csv:2: .* starts a list"),
        ("p.csv", "id,choice,properties,ID\nq2,key,x,q1\n", r"`id` occurs twice"),
        ("p.csv", b"id,choice,properties\nq2,key,caf\xe9\n", r"p.csv:2: not UTF-8"),
        ("p.parquet", "text", "not a whole Parquet"),
        ("p.xlsx", "text", "must end in"),
    ],
)
def test_bad_predictions(write, name, content, message):
    with pytest.raises(InputError, match=message):
        exact(write(name, content), write("g.jsonl", GOLD))


def test_own_references_are_scored_row_by_row_whatever_the_ids(write):
    rows = [
        {"id": id_, "explanation": text, "reference": "It is."}
        for id_, text in [("q", "it is."), ("q", "no"), (None, "It is!.")]
    ]
    [system] = exact(write("p.jsonl", rows))
    assert (system["rows"], system["scores"]["exact"]["value"]) == (3, 66.67)
    assert exact(write("p.jsonl", rows[::-1])) == [system]


def test_shared_rows_and_the_paired_test(write):
    def rows(ids, text):
        return [{"id": id_, "explanation": text, "reference": "yes"} for id_ in ids]

    shared = [f"q{number}" for number in range(12)]
    first = write("first.jsonl", rows([*shared, None, "twice", "twice", "alone"], "no"))
    second = write("second.jsonl", rows([*shared, "twice"], "yes"))
    worse, better = exact([first, second], shared_rows=True)
    assert worse["rows"] == better["rows"] == 12
    assert worse["left_out"] == {
        "rows with no id": 1,
        "rows with a repeated key": 2,
        "rows not in every file": 1,
    }
    assert worse["scores"]["exact"]["signature"].endswith("|rows:12|left-out:4")
    assert "paired" not in worse["scores"]["exact"]
    assert better["scores"]["exact"]["paired"]["difference"] == 100
    assert better["scores"]["exact"]["paired"]["p_value"] < 0.005


@pytest.mark.parametrize("column", ["choice", "choice_text"])
def test_a_data_folder_joins_labels_and_texts(write, sample, sample_tuples, column):
    gold = sample_tuples.filter(split="val").select("id", choice=column, properties="references")
    path = write("p.jsonl", gold.to_dicts())
    [result] = ecqa.score(path, sample, ["exact", "novel"], split="val")
    assert {name: s.value for name, s in result.scores.items()} == {"exact": 100, "novel": 100}
    assert result.scores["exact"].right.rows == 8
    with pytest.raises(InputError, match="40 in val: give --split val"):
        exact(path, sample)


def test_questions_let_labels_meet_texts(write, sample, sample_tuples):
    by_label = sample_tuples.select("id", "choice", properties="references").to_dicts()
    by_text = sample_tuples.select("id", "references", choice="choice_text").to_dicts()
    [system] = exact(write("p.jsonl", by_label), write("g.jsonl", by_text), questions=sample)
    assert (system["rows"], system["scores"]["exact"]["value"]) == (400, 100)


def test_a_new_tau_changes_the_score_and_the_signature(write):
    path = write("p.jsonl", [{"properties": ["a b c d"], "references": ["a b x y"]}])
    for tau, value in ((0.5, 100), (0.6, 0)):
        score = ecqa.score(path, metrics=["rouge"], tau={"rouge": tau})[0].scores["rouge"]
        assert score.value == value
        assert f"|tau:{tau}|protocol:given" in score.signature
