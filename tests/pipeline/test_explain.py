import json
import re

import polars as pl
import pytest

from ecqa import Explainer, InputError
from ecqa.data.tables import CORPUS, PROPERTIES, QUESTIONS

FRISBEE = "Where is a frisbee in play likely to be?", ["outside", "park", "roof", "Air"], "air"


@pytest.fixture(scope="module")
def folder(built):
    return built.root / "data" / "sample"


@pytest.fixture(scope="module")
def in_fp32(folder, tmp_path_factory):
    """As bf16's rounding varies with a batch's shape."""
    copy = tmp_path_factory.mktemp("fp32")
    (copy / "models").symlink_to(folder / "models")
    manifest = json.loads((folder / "explainer.json").read_text())
    (copy / "explainer.json").write_text(json.dumps(manifest | {"precision": "fp32"}))
    return copy


@pytest.fixture(scope="module")
def explainer(in_fp32):
    return Explainer(in_fp32)


def test_the_default_gives_a_definition_with_its_source_and_opens_the_paragraph_with_it(folder):
    definition = CORPUS.read(folder / "models" / "definitions.parquet")["text"][0]
    subject = re.split(" (?:is|are) ", definition)[0]
    explained = Explainer(folder).explain("Why?", ["zq", subject], "B")
    assert explained.systems == ["xgp-linked", "xgf-linked"]
    wrong, right = (choice.properties for choice in explained.choices)
    assert (right[0].source, right[0].text.startswith(subject)) == ("annotated properties", True)
    assert all(found.source is None for found in wrong + right[1:])
    assert explained.explanation.startswith(f"{right[0].text}.")


@pytest.mark.parametrize(
    "system", ["gold-bm25-topk", "silver-bm25-air", "silver-dense-topk", "silver-joint"]
)
def test_retrieval_gives_what_the_pipeline_did(folder, system):
    row = QUESTIONS.read(folder / "questions.parquet").filter(split="test").row(0, named=True)
    explained = Explainer(folder, system).explain(row["question"], row["choices"], row["answer"])
    found = [choice.properties for choice in explained.choices]
    predicted = PROPERTIES.read(folder / "predictions" / f"{system}.parquet").filter(id=row["id"])
    assert [{p.text for p in group} for group in found] == list(map(set, predicted["properties"]))
    facts = pl.read_parquet(folder / "facts.parquet")["text"]
    for each in (p for group in found for p in group):
        assert (each.source == "OMCS") == (each.text in facts and "silver" in system)
        assert each.score > 0


@pytest.mark.parametrize("systems", [[], ["xgp", "xgf-ii"], ["xgf-ii"]])
def test_a_file_gives_what_each_question_alone_does(in_fp32, systems, tmp_path):
    explainer = Explainer(in_fp32, systems)
    asked = [("Why?", ["x", "y"], "A"), FRISBEE]
    lines = (json.dumps({"id": "1", "question": q, "choices": c, "answer": a}) for q, c, a in asked)
    (tmp_path / "questions.jsonl").write_text("\n".join(lines))
    explained = explainer.explain_file(tmp_path / "questions.jsonl")
    assert explained == [explainer.explain(*question) for question in asked]
    assert [choice.correct for choice in explained[1].choices] == [False, False, False, True]
    assert explained[1].explanation


@pytest.mark.parametrize(
    ("choices", "answer", "message"),
    [
        (["x", "y"], "z", "the answer 'z' is not among the choices"),
        (["x"], "x", "at least 2"),
        (list("qwertyuiopz"), "q", "at most 10"),
    ],
)
def test_a_question_that_cannot_be_explained(explainer, choices, answer, message):
    with pytest.raises(InputError, match=message):
        explainer.explain("Why?", choices, answer)


@pytest.mark.parametrize(
    ("systems", "message"), [("gpt", "choose from xgp"), (["xgp", "xgp-w"], "choose one of")]
)
def test_a_wrong_system(folder, systems, message):
    with pytest.raises(InputError, match=message):
        Explainer(folder, systems)


def test_the_command_reads_the_official_form_and_prints_text(built):
    printed = built.run(
        *("ecqa", "explain", "--file", "data/sample/raw/train_rand_split.jsonl"),
        *("--system", "silver-bm25-topk"),
    )
    assert printed.count("(right)") == 71
    assert "  [OMCS, " in printed
    assert "[2J" in printed
    assert "\x1b" not in printed
