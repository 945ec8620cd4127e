"""What reruns, and what does not."""

import json
import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

AFTER_SCORING = {"write_report"}
GENERATORS = {"train_lm", "train_xgp", "train_xgp_w", "train_xgf", "train_xgf_ii"}


def kinds(stages):
    return {stage.partition("@")[0] for stage in stages}


def test_the_checks_run_before_anything_else(wired):
    first = re.findall(r"Running stage '(\w+)", wired.printed)[:4]
    assert first == ["fingerprint", "check_models", "check_metrics", "fetch"]


def test_comments_docstrings_and_line_endings_rerun_nothing(project):
    for path in (*project.root.glob("ecqa/**/*.py"), *project.root.glob("stages/*.py")):
        text = re.sub(r'(?m)^( *""")(?=[A-Z])', r"\1Said anew. ", path.read_text())
        path.write_text(f"# A comment.\n{text}\n\n# Another.\n", newline="\r\n")
    assert project.repro() == set()


def test_a_change_to_the_readers_retrains_nothing(project):
    for name in ("lines", "tables", "text", "questions"):
        with (project.root / f"ecqa/data/{name}.py").open("a") as module:
            module.write("\nUNUSED = 1\n")
    trainers = "train_ranker", "train_reranker", "train_xgp", "train_linker", "train_answerer"
    ran = kinds(project.repro(*trainers))
    assert ran >= {"ingest", "match", "prepare_rankers", "prepare_generators", "prepare_answerers"}
    assert not [stage for stage in ran if re.match("train|encode", stage)]


def test_a_change_to_code_or_to_a_file_that_it_reads_stales_its_stages(project):
    project.edit("ecqa/retrieval/training.py", "_SCALE = 20", "_SCALE = 21")
    project.edit("ecqa/report/report.css", "{", "{ ")
    assert project.stale() == {"train_ranker", "train_joint_ranker", "write_report"}


def test_a_new_version_of_a_library_stales_its_stages(project):
    (project.root / "lightgbm-99.dist-info").mkdir()
    (project.root / "lightgbm-99.dist-info/METADATA").write_text("Name: lightgbm\nVersion: 99\n")
    assert project.stale() == {"train_reranker"}


def test_a_model_edited_in_place_stales_its_stages(project, tiny_models):
    config = Path(tiny_models["sample.generator.model"], "config.json")
    before = config.read_text()
    try:
        config.write_text(before.replace('"n_head": 2', '"n_head": 4'))
        stale = project.stale() - AFTER_SCORING
    finally:
        config.write_text(before)
    assert stale == {"check_models", *GENERATORS, "train_linker", "decode_untuned"}


def test_an_unpinned_model_is_known_by_its_commit(project):
    project.set({"sample.answerer.model": "sentence-transformers/all-MiniLM-L6-v2"})
    project.run("python", "-m", "stages", "fingerprint", "sample")
    lines = (project.folder / "code" / "train_answerer").read_text()
    assert re.search(r"^answerer\.model [0-9a-f]{12}$", lines, re.MULTILINE)


def test_a_prompts_file_is_tracked_and_a_servers_key_is_stored_nowhere(project, chat_server):
    (project.root / "mine.toml").write_text(
        'instructions = "A"\nright = "$answer"\nwrong = "$choice"'
    )
    own = {"prompt": "mine.toml", "examples": 0, "server": chat_server.address, "model": "served"}
    project.set({f"sample.prompted.{name}": value for name, value in own.items()})
    key = {"OPENAI_API_KEY": "sk-not-to-be-stored"}
    printed = project.run("dvc", "repro", "compose_prompted", environment=key)
    assert chat_server.keys == {f"Bearer {key['OPENAI_API_KEY']}"}
    stored = (path.read_bytes() for path in project.root.rglob("*") if path.is_file())
    assert not any(b"not-to-be-stored" in own for own in (*stored, printed.encode()))
    assert "prompt_xgp" not in project.stale()
    project.edit("mine.toml", '"A"', '"B"')
    assert "prompt_xgp" in project.stale()


def test_a_stage_refuses_code_that_its_fingerprint_has_not_seen(project):
    project.edit("ecqa/retrieval/bm25.py", "1.5, 0.75", "1.2, 0.75")
    printed = project.run("dvc", "repro", "-fs", "rank_bm25@sample-gold", check=False)
    assert "ecqa/retrieval/bm25.py has changed since its fingerprint was taken" in printed


def test_xgf_epochs_leave_retrieval_and_xgp_alone(project):
    project.set({"sample.xgf.epochs": 2})
    assert project.stale() == {"train_xgf", "train_xgf_ii", "write_report"}


def test_a_changed_source_file_reruns_what_depends_on_it(project):
    project.edit("data/sample/source/omcs-sentences-more.txt", "a whale", "a squid")
    ran = project.repro("rank_bm25", "train_ranker")
    assert kinds(ran) == {"fetch", "ingest", "build_corpora", "rank_bm25"}
    assert "rank_bm25@sample-gold" not in ran


def test_tau_reruns_only_scoring_and_shows_in_the_diff_of_every_profile(project):
    before = project.metrics()
    project.set({"sample.score.tau.rouge": 0.1})
    assert project.stale() == {"score", "score_controls", "measure_agreement", "write_report"}
    assert project.repro("score@sample-silver-bm25-topk") == {"score@sample-silver-bm25-topk"}
    assert project.metrics()["silver-bm25-topk"]["rouge"] > before["silver-bm25-topk"]["rouge"]
    project.set({"profile": "cpu"})
    diff = json.loads(project.run("dvc", "metrics", "diff", "--json"))
    assert {name: list(rows) for name, rows in diff.items()} == {
        "metrics/sample/silver-bm25-topk.json": ["rouge"]
    }

    project.set({"profile": "sample", "sample.score.tau.rouge": 0.3})
    project.repro("score@sample-silver-bm25-topk")
    assert project.metrics() == before


@pytest.mark.parametrize(("options", "split"), [((), "test"), (("--temp",), "val")])
def test_part_of_the_pipeline_shows_in_an_experiments_diff(project, options, split):
    before, target = project.metrics(), "score_exact@sample-gold-bm25-topk"
    changes = "-S", "sample.retrieval.topk.right=1", "-S", f"sample.eval.split={split}"
    ran = project.stages_run("exp", "run", *options, "-n", f"on-{split}", *changes, target)
    assert kinds(ran) - {"ask", "build_corpora", "rank_bm25"} == {"select_topk", "score_exact"}
    diff = json.loads(project.run("dvc", "metrics", "diff", "--json", "HEAD", f"on-{split}"))
    file = f"metrics/sample/{'val/' * (split == 'val')}gold-bm25-topk.json"
    assert {name: list(rows) for name, rows in diff.items()} == {file: ["exact"]}
    assert (project.metrics() == before) == bool(options)


def test_val_is_scored_apart_without_retraining(project):
    before = project.metrics()
    project.set({"sample.eval.split": "val", "sample.eval.questions": 1})
    scoring = "score@sample-xgf-i", "score_answers", "score_exact@sample-gold-joint"
    assert not [stage for stage in project.repro(*scoring) if "train" in stage]
    assert not [stage for stage in project.stale() if re.match("train|prepare", stage)]
    on_val = project.metrics("sample/val")
    assert [on_val[name]["rows"] for name in ("xgf-i", "answer-plain", "gold-joint")] == [1, 1, 5]
    assert project.repro("--single-item", "write_report")
    assert project.metrics() == before


def test_the_record_of_the_run_follows_a_parameter_that_moves_no_score(project):
    project.set({"sample.xgf_ii.train_questions": 1000})
    assert kinds(project.repro()) == {"prepare_xgf_ii", "write_report"}
    record = YAML(typ="safe").load(project.root / "metrics/sample/run.yaml")
    assert record["params"]["xgf_ii"] == {"train_questions": 1000}


def test_the_same_seed_gives_the_same_models_predictions_and_metrics(project):
    stages = ["train_ranker", "train_reranker", "train_xgp", "decode_xgf_ii", "score@sample-xgf-ii"]
    assert len(project.repro("--force", "--single-item", *stages)) == 5
    assert project.run("git", "status", "--porcelain") == ""


def test_trained_models_are_shared_through_a_remote(project, tmp_path):
    project.run("dvc", "remote", "add", "--default", "shared", tmp_path / "remote")
    project.commit()
    project.run("dvc", "push")
    project.run("git", "clone", "-q", ".", tmp_path / "clone")
    clone = type(project)(tmp_path / "clone")
    clone.run("dvc", "pull")
    asked = "Why?", "-c", "x", "-c", "y", "-a", "x", "--system", "gold-bm25-topk"
    assert "[annotated properties, " in clone.run("ecqa", "explain", *asked)
    assert clone.repro() == set()
    weights = "data/sample/models/xgp/model.safetensors"
    assert (clone.root / weights).read_bytes() == (project.root / weights).read_bytes()
