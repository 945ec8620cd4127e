"""What the pipeline writes, also for data that lacks something."""

import json
import re

import pytest

from ecqa import Explainer, InputError
from ecqa.data.tables import ANSWERS, ASKED, EXPLANATIONS, PROPERTIES, QUESTIONS
from ecqa.generation.examples import read_examples

SYSTEMS = {
    *(
        f"{c}-{r}-{s}"
        for c in ("gold", "silver")
        for r in ("bm25", "dense")
        for s in ("topk", "air")
    ),
    *("gold-joint", "silver-joint", "xgp-linked", "xgf-linked", "xgp-prompted", "xgf-prompted"),
    *("answer-plain", "answer-taught", "answer-facts"),
    *("xgp", "xgp-w", "xgf-i", "xgf-ii", "control-echo", "control-echo-free-flow"),
}


def test_pretrained_models_give_every_system_an_output_and_a_score(real):
    metrics = real.metrics()
    assert metrics.keys() >= SYSTEMS
    assert metrics["gold-dense-topk"]["exact"] > 30
    assert metrics["control-other-gold"]["rouge"] < metrics["silver-dense-topk"]["rouge"]
    for name in ("xgp", "xgp-w", "xgp-linked", "xgp-prompted"):
        written = PROPERTIES.read(real.folder / "predictions" / f"{name}.parquet")["properties"]
        assert (written.list.len() > 0).mean() > 0.75


def test_a_systems_file_holds_its_scores_alone(wired):
    folder = wired.root / "metrics" / "sample"
    assert json.loads((folder / "xgp.json").read_text()).keys() == {"rouge"}
    assert json.loads((folder / "answer-taught.json").read_text()).keys() == {"accuracy"}
    details = json.loads((folder / "details" / "xgp.json").read_text())
    assert details.keys() >= {"rows", "low", "high", "right", "wrong", "signatures", "stand_in"}
    assert "stand_in" not in wired.metrics()["xgp-w"]
    shown = json.loads(wired.run("dvc", "metrics", "show", "--json"))[""]["data"]
    assert shown.keys() == {f"metrics/sample/{name}.json" for name in wired.metrics()}


def test_dvc_plots_the_scores_and_the_curves(wired, tmp_path):
    plots = json.loads(wired.run("dvc", "plots", "show", "--json", "--out", tmp_path))
    assert not plots.get("errors")
    [bars], [curve] = (
        plots["data"][f"data/sample/{n}.csv"] for n in ("plots/exact", "curves/xgp/train")
    )
    drawn = {row["system"]: float(row["score"]) for row in bars["content"]["data"]["values"]}
    assert drawn == {name: own["exact"] for name, own in wired.metrics().items() if "exact" in own}
    assert float(curve["content"]["data"]["values"][0]["loss"]) > 0


def test_answers_do_not_depend_on_the_key(project):
    before, asked = (
        table.read(project.folder / f"{name}.parquet")
        for table, name in ((ANSWERS, "answers"), (ASKED, "asked"))
    )
    scores = project.metrics()["answer-facts"]
    assert (len(before), scores["rows"]) == (12, 4)
    assert scores["low"]["accuracy"] <= scores["accuracy"] <= scores["high"]["accuracy"]
    keys = asked["answer"].replace_strict(list("ABCDE"), list("BCDEA"))
    ASKED.write(asked.with_columns(keys), project.folder / "asked.parquet")
    assert project.repro("--single-item", "answer") == {"answer@sample"}
    assert ANSWERS.read(project.folder / "answers.parquet").equals(before)


def test_accuracy_is_the_share_of_keys_chosen(project):
    keys = ASKED.read(project.folder / "asked.parquet").select("id", "answer")
    right = {"answer-plain": 1, "answer-taught": 4, "answer-facts": 0}
    answers = ANSWERS.of(
        {"system": system, "id": id_, "choice": key if row < count else "AB"[key == "A"]}
        for system, count in right.items()
        for row, (id_, key) in enumerate(keys.rows())
    )
    ANSWERS.write(answers, project.folder / "answers.parquet")
    project.run("python", "-m", "stages", "score_answers", "sample")
    scores = project.metrics()
    assert [scores[system]["accuracy"] for system in right] == [25, 100, 0]
    assert scores["answer-taught"]["p_against_plain"] == pytest.approx(2 / 2**3, abs=0.02)


def test_without_free_flow_text_xgf_is_left_out(project):
    before = project.metrics()
    project.annotate(lambda _: {"explanation": None})
    writers = (f"score@sample-{name}" for name in SYSTEMS if re.search("xgf|free-flow", name))
    printed = project.run("dvc", "repro", *writers, "score_controls")
    assert "XGF is left out: the train split has no free-flow text" in printed
    project.repro("--single-item", "write_report")
    assert "xgf-i" not in (project.folder / "report/tables.md").read_text()
    assert project.metrics() == {
        name: scores for name, scores in before.items() if not re.search("xgf|free-flow", name)
    }
    explained = Explainer(project.folder).explain("Why?", ["x", "y"], "y")
    assert (explained.systems, len(explained.choices)) == (["xgp-linked", "xgf-linked"], 2)
    with pytest.raises(InputError, match="no trained system 'xgf-ii'"):
        Explainer(project.folder, "xgf-ii")


def test_xgf_ii_where_some_questions_lack_a_paragraph(project):
    splits = QUESTIONS.read(project.folder / "questions.parquet").group_by("split").agg("id")
    lacking = {id_ for ids in splits["id"] for id_ in ids[::2]}
    project.annotate(lambda record: {"explanation": ""} if record["id"] in lacking else {})
    project.set({"sample.xgf_ii.train_questions": 4})
    project.repro("score@sample-xgf-ii")
    assert len(read_examples(project.folder / "examples/xgf-ii.parquet", "train")) == 4
    assert len(EXPLANATIONS.read(project.folder / "predictions/xgf-ii.parquet")) == 2 * 4
    assert project.metrics()["xgf-ii"]["rows"] == 2
