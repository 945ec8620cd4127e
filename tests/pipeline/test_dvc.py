"""What reruns, and what does not."""

import json
import re
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from ecqa import Explainer
from ecqa.data.tables import ANSWERS, QUESTIONS

AFTER_SCORING = {"publish_scores", "write_report"}
SYSTEMS = {
    *(
        f"{c}-{r}-{s}"
        for c in ("gold", "silver")
        for r in ("bm25", "dense")
        for s in ("topk", "air")
    ),
    *("gold-joint", "silver-joint", "xgp-linked", "xgf-linked"),
    *("answer-plain", "answer-taught", "answer-facts"),
    *("xgp", "xgp-w", "xgf-i", "xgf-ii", "control-echo", "control-echo-free-flow"),
}


def kinds(stages):
    return {stage.partition("@")[0] for stage in stages}


def test_every_system_is_scored_and_a_second_repro_runs_nothing(project):
    metrics = project.metrics()
    assert metrics.keys() >= SYSTEMS
    assert metrics["gold-dense-topk"]["exact"] > 30
    assert metrics["xgp"].keys() >= {"rouge", "right", "wrong", "stand_in"}
    assert "stand_in" not in metrics["xgp-w"]
    assert project.repro() == set()
    project.run("dvc", "plots", "show", "--out", ".plots")
    assert "curves/xgp/train.csv" in (project.root / ".plots" / "index.html").read_text()


def test_xgf_epochs_leave_retrieval_and_xgp_alone(project):
    project.set({"sample.xgf.epochs": 2})
    ran = project.repro()
    assert kinds(ran) >= {"train_xgf_i", "train_xgf_ii_gold", "train_xgf_ii", "decode_xgf_ii"}
    assert all(
        re.search("xgf|publish_scores|describe_systems|write_report", stage) for stage in ran
    )


def test_tau_reruns_only_scoring_and_shows_in_the_diff_of_every_profile(project):
    before = project.metrics()
    project.set({"sample.score.tau.rouge": 0.1})
    assert kinds(project.repro()) == {"score", "score_controls", *AFTER_SCORING}
    after = project.metrics()
    assert after["silver-bm25-topk"]["rouge"] > before["silver-bm25-topk"]["rouge"]
    project.commit()

    changed = {f"metrics/sample/{name}.json" for name in after if after[name] != before[name]}
    for profile in ("cpu", "paper", "sample"):
        project.set({"profile": profile})
        project.commit()
        diff = json.loads(project.run("dvc", "metrics", "diff", "--json", "built", "HEAD"))
        assert diff.keys() == changed
        assert all(key.endswith("rouge") for file in diff.values() for key in file)

    project.set({"sample.score.tau.rouge": 0.3})
    assert kinds(project.repro()) <= AFTER_SCORING
    assert project.metrics() == before


@pytest.mark.parametrize(("options", "k"), [((), 1), (("--temp",), 2)])
def test_exp_run(project, options, k):
    before = project.metrics()
    ran = project.stages_run(
        "exp", "run", *options, "-n", f"k{k}", "-S", f"sample.retrieval.topk.right={k}"
    )
    assert kinds(ran) == {"select_topk", "score", "score_exact", "describe_systems", *AFTER_SCORING}
    diff = json.loads(project.run("dvc", "metrics", "diff", "--json", "HEAD", f"k{k}"))
    assert "exact" in diff["metrics/sample/gold-dense-topk.json"]
    assert all("topk" in name for name in diff)
    assert (project.metrics() == before) == bool(options)


def test_val_is_scored_apart_without_retraining(project):
    before = project.metrics()
    project.set({"sample.eval.split": "val"})
    assert not [stage for stage in project.repro() if "train" in stage]
    assert project.metrics() == before
    assert project.metrics("sample/val").keys() == before.keys()
    assert project.metrics("sample/val")["xgf-i"]["rows"] == 2


def test_the_same_seed_gives_the_same_models_predictions_and_metrics(project):
    stages = ["train_ranker", "train_reranker", "train_xgp", "decode_xgf_ii", "score@sample-xgf-ii"]
    assert len(project.repro("--force", "--single-item", *stages)) == 5
    assert project.repro() == set()
    assert project.run("git", "status", "--porcelain") == ""


def test_answers_depend_on_neither_the_key_nor_the_annotations(project):
    folder = project.root / "data/sample"
    before, questions = (
        ANSWERS.read(folder / "answers.parquet"),
        QUESTIONS.read(folder / "questions.parquet"),
    )
    scores = project.metrics()["answer-facts"]
    assert (len(before), scores["rows"]) == (12, 4)
    assert scores["low"]["accuracy"] <= scores["accuracy"] <= scores["high"]["accuracy"]

    changed = questions.filter(split="test").with_columns(
        answer=pl.col("answer").replace_strict(list("ABCDE"), list("BCDEA")),
        positives=pl.col("negatives"),
        negatives=pl.col("choices"),
    )
    others = questions.filter(pl.col("split") != "test")
    QUESTIONS.write(pl.concat([others, changed]), folder / "questions.parquet")
    (folder / "answers.parquet").unlink()
    project.run("python", "-m", "stages.answer", "sample")
    assert ANSWERS.read(folder / "answers.parquet").equals(before)


def test_accuracy_is_the_share_of_keys_chosen(project):
    folder = project.root / "data/sample"
    keys = QUESTIONS.read(folder / "questions.parquet").filter(split="test").select("id", "answer")
    right = {"answer-plain": 1, "answer-taught": 4, "answer-facts": 0}
    answers = ANSWERS.of(
        {"system": system, "id": id_, "choice": key if row < count else "AB"[key == "A"]}
        for system, count in right.items()
        for row, (id_, key) in enumerate(keys.rows())
    )
    ANSWERS.write(answers, folder / "answers.parquet")
    project.run("python", "-m", "stages.score_answers", "sample")
    scores = {s: json.loads((folder / "scores" / f"{s}.json").read_text()) for s in right}
    assert [own["accuracy"] for own in scores.values()] == [25, 100, 0]
    assert scores["answer-taught"]["p_against_plain"] == pytest.approx(2 / 2**3, abs=0.02)


def test_a_changed_file_reruns_what_depends_on_it(project):
    facts = project.root / "data/sample/source/omcs-sentences-more.txt"
    facts.write_text(facts.read_text().replace("a whale", "a squid"))
    ran = project.repro("rank_bm25", "train_ranker")
    assert kinds(ran) == {"fetch", "ingest", "build_corpora", "rank_bm25"}
    assert "rank_bm25@sample-gold" not in ran


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("sample.data.source", "nowhere", "nowhere"),
        ("sample.xgf.epoch", 3, "sample.xgf.epoch: unknown parameter"),
        ("sample.generator.model", "data/sample", "sample.generator.model: the model"),
    ],
)
def test_a_setting_that_cannot_work_fails_before_any_training(project, name, value, message):
    project.set({name: value})
    printed = project.run("dvc", "repro", check=False)
    assert message in printed
    assert "Traceback" not in printed
    assert "Epoch" not in printed


def test_trained_models_are_shared_through_a_remote(project, tmp_path):
    project.run("dvc", "remote", "add", "--default", "shared", tmp_path / "remote")
    project.commit()
    project.run("dvc", "push")
    project.run("git", "clone", "-q", ".", tmp_path / "clone")
    clone = replace(project, root=tmp_path / "clone")
    clone.run("dvc", "pull")
    assert clone.repro() == set()
    weights = "data/sample/models/xgp/model.safetensors"
    assert (clone.root / weights).read_bytes() == (project.root / weights).read_bytes()


def test_without_free_flow_text_xgf_is_left_out(project):
    before, annotations = project.metrics(), project.root / "data/sample/source/ecqa.jsonl"
    records = map(json.loads, annotations.read_text().splitlines())
    annotations.write_text("".join(json.dumps(r | {"explanation": None}) + "\n" for r in records))
    printed = project.run("dvc", "repro")
    assert "xgf-i is left out: the train split has no free-flow text" in printed
    assert project.metrics() == {
        name: scores for name, scores in before.items() if not re.search("xgf|free-flow", name)
    }
    explained = Explainer(project.root / "data/sample").explain("Why?", ["x", "y"], "y")
    assert (explained.systems, len(explained.choices)) == (["xgp-linked", "xgf-linked"], 2)


def test_bad_data_leaves_the_earlier_results_whole(project):
    before, annotations = project.metrics(), project.root / "data/sample/source/ecqa.jsonl"
    annotations.write_text(annotations.read_text()[:-20])
    assert "ecqa.jsonl:20: not a whole JSON object" in project.run("dvc", "repro", check=False)
    assert project.metrics() == before
    assert (project.root / "data/sample/models/xgp/model.safetensors").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("stage", "written"),
    [
        ("match", "data/sample/tuples.parquet"),
        ("publish_scores", "metrics/sample/.xgp.json.partial"),
    ],
)
def test_a_full_disk_is_named_and_spares_the_metrics(project, stage, written):
    before = project.metrics()
    (project.root / written).unlink(missing_ok=True)
    (project.root / written).symlink_to("/dev/full")
    printed = project.run("python", "-m", f"stages.{stage}", "sample", check=False)
    (project.root / written).unlink(missing_ok=True)
    assert re.fullmatch("error: .*(disk is full|No space left).*", printed.strip())
    assert project.metrics() == before
