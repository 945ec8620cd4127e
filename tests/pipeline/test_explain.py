import json
import re

import polars as pl
import pytest

from ecqa import Explainer, InputError
from ecqa.data.tables import ASKED, CORPUS
from ecqa.explaining.asked import question_of
from ecqa.explaining.manifest import find_models

FRISBEE = "Where is a frisbee in play likely to be?", ["outside", "park", "roof", "Air"], "air"


# As commit f6a08c4 wrote it, but for the limits and the word vectors of these tests.
FORMAT_1 = {
    "format": 1, "protocol": "corrected", "precision": "fp32",
    "properties": [
        "xgp-linked", "xgp", "xgp-w", "silver-joint", "silver-dense-topk", "silver-dense-air",
        "silver-bm25-topk", "silver-bm25-air", "gold-joint", "gold-dense-topk", "gold-dense-air",
        "gold-bm25-topk", "gold-bm25-air",
    ],
    "free_flow": ["xgf-linked", "xgf-ii", "xgf-i"],
    "facts_source": "OMCS", "depth": 50, "right_k": 3, "wrong_k": 1, "air_coverage": 0.95,
    "air_max_picks": 7, "joint_depth": 15, "seed": 0, "top_k": 5, "top_p": 0.9, "temperature": 1.0,
    "batch_size": 128, "max_property_tokens": 12, "max_free_flow_tokens": 12,
    "linking": {"batch_size": 384, "max_tokens": 12, "right_support": 0.0, "wrong_support": 0.4},
}  # fmt: skip
SYSTEMS = [*FORMAT_1["properties"], *FORMAT_1["free_flow"]]


@pytest.fixture(scope="module")
def folder(wired):
    return wired.folder


@pytest.fixture(scope="module")
def in_format_1(folder, tiny_models, tmp_path_factory):
    old = tmp_path_factory.mktemp("format-1")
    for name in ("models", "vectors", "corpora", "facts.parquet"):
        (old / name).symlink_to(folder / name)
    manifest = FORMAT_1 | {"air_vectors": tiny_models["sample.retrieval.air.vectors"]}
    (old / "explainer.json").write_text(json.dumps(manifest))
    return old


@pytest.fixture(scope="module")
def explainer(folder):
    return Explainer(folder)


def test_the_default_gives_a_definition_with_its_source_and_opens_the_paragraph_with_it(folder):
    definition = CORPUS.read(folder / "models" / "definitions.parquet")["text"][0]
    subject = re.split(" (?:is|are) ", definition)[0]
    explained = Explainer(folder).explain("Why?", ["zq", subject], "B")
    assert explained.systems == ["xgp-linked", "xgf-linked"]
    wrong, right = (choice.properties for choice in explained.choices)
    assert (right[0].source, right[0].text.startswith(subject)) == ("annotated properties", True)
    assert all(found.source is None for found in wrong + right[1:])
    assert explained.explanation.startswith(f"{right[0].text}.")


def test_those_are_all_the_systems(folder):
    assert sorted(find_models(folder)[1].trained(folder)) == sorted(SYSTEMS)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_system_gives_what_the_pipeline_did(folder, in_format_1, system):
    rows = ASKED.read(folder / "asked.parquet").to_dicts()
    questions = [question_of(r["question"], r["choices"], r["answer"]) for r in rows]
    explained = Explainer(folder, system).explain_all(questions)
    assert Explainer(in_format_1, system).explain_all(questions) == explained
    stored = pl.read_parquet(folder / "predictions" / f"{system}.parquet", glob=False).filter(
        seed=0
    )
    if system.startswith("xgf"):
        assert [own.explanation for own in explained] == stored["explanation"].to_list()
        return
    found = [choice.properties for own in explained for choice in own.choices]
    assert [[p.text for p in group] for group in found] == stored["properties"].to_list()
    facts = CORPUS.read(folder / "facts.parquet")["text"]
    for each in (p for group in found for p in group if not system.startswith("xgp")):
        is_fact = each.text in facts and "silver" in system
        assert each.source == ("OMCS" if is_fact else "annotated properties")
        assert each.score is not None


def test_the_prompted_systems_give_what_the_pipeline_did(folder, empty_cache):
    empty_cache()
    explainer = Explainer(folder, "xgf-prompted")
    rows = ASKED.read(folder / "asked.parquet").to_dicts()
    explained = [explainer.explain(r["question"], r["choices"], r["answer"]) for r in rows]
    found = [[p.text for p in choice.properties] for own in explained for choice in own.choices]
    for name, ours in (("xgp", found), ("xgf", [own.explanation for own in explained])):
        stored = pl.read_parquet(folder / f"predictions/{name}-prompted.parquet", glob=False)
        assert ours == stored.to_series(-1).to_list()


def test_a_folder_of_format_1_can_mix_with_a_prompted_system(in_format_1, tiny_models):
    explainer = Explainer(in_format_1, "xgp-w", model=tiny_models["sample.prompted.model"])
    explained = explainer.explain(*FRISBEE)
    assert explained.systems == ["xgp-w", "xgf-prompted"]
    assert explained.explanation.startswith('The answer is "Air". ')


def test_whatever_has_been_trained_can_explain(new_project):
    project = new_project()
    project.repro("build_corpora")
    explained = Explainer(project.folder).explain(*FRISBEE)
    assert (explained.systems, explained.explanation) == (["gold-bm25-topk"], "")
    project.repro("train_xgp_w")
    explained = Explainer(project.folder).explain(*FRISBEE)
    assert explained.systems == ["xgp-w"]
    assert all(choice.properties for choice in explained.choices)
    with pytest.raises(InputError, match="no trained system 'xgp'; choose from xgp-w, gold-bm25"):
        Explainer(project.folder, "xgp")


def test_vectors_of_another_ranker_are_refused(project):
    project.set({"sample.seed": 1})
    project.repro("train_ranker")
    with pytest.raises(InputError, match=r"vectors/gold was not encoded by .*ranker as it is now"):
        Explainer(project.folder, "gold-dense-topk")


def test_the_joint_retriever_keeps_lightgbm_away_from_torch(wired):
    program = (
        "import sys, ecqa; ecqa.Explainer(systems='gold-joint').explain('Why?', ['x', 'y'], 'x');"
        "print('torch' in sys.modules, 'lightgbm' in sys.modules)"
    )
    assert wired.run("python", "-c", program).endswith("True False\n")


@pytest.mark.parametrize("systems", [[], ["xgp", "xgf-ii"], ["xgf-ii"]])
def test_a_file_gives_what_each_question_alone_does(folder, systems, tmp_path):
    explainer = Explainer(folder, systems)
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


def test_the_command_reads_the_official_form_and_prints_text(wired):
    printed = wired.run(
        *("ecqa", "explain", "--file", "data/sample/raw/train_rand_split.jsonl"),
        *("--system", "silver-bm25-topk"),
    )
    assert printed.count("(right)") == 71
    assert "They are toys" in printed
    assert "  [OMCS, " in printed
    assert "[2J" in printed
    assert "\x1b" not in printed
