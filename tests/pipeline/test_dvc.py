"""Real dvc on a copy of the project, with the sample profile made smaller."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
SYSTEMS = {
    *(
        f"{c}-{r}-{s}"
        for c in ("gold", "silver")
        for r in ("bm25", "dense")
        for s in ("topk", "air")
    ),
    *("xgp", "xgp-w", "xgf-i", "xgf-ii", "control-echo", "control-echo-free-flow"),
}


@dataclass
class Project:
    root: Path

    def run(self, *command, check=True):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            command,
            cwd=self.root,
            env={**os.environ, "PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == check, done.stdout[-3000:]
        return done.stdout

    def repro(self, *arguments):
        """The stages that ran."""
        return stages_run(self.run("dvc", "repro", *arguments))

    def commit(self):
        self.run("git", "add", "-A")
        self.run("git", "commit", "-qm", "Run")

    def set(self, settings):
        yaml = YAML()
        params = yaml.load(self.root / "params.yaml")
        for name, value in settings.items():
            *parents, leaf = name.split(".")
            block = params
            for parent in parents:
                block = block[parent]
            block[leaf] = value
        yaml.dump(params, self.root / "params.yaml")

    def metrics(self, folder="sample"):
        files = (self.root / "metrics" / folder).glob("*.json")
        return {path.stem: json.loads(path.read_text()) for path in files}


def stages_run(printed):
    return set(re.findall(r"Running stage '(.*?)'", printed))


def kinds(stages):
    return {stage.partition("@")[0] for stage in stages}


@pytest.fixture(scope="module")
def built(tmp_path_factory, small_gpt2):
    project = Project(tmp_path_factory.mktemp("project"))
    for name in ("ecqa", "stages", "data/sample/source"):
        shutil.copytree(ROOT / name, project.root / name)
    for name in ("dvc.yaml", "params.yaml", "data/official.yaml", ".gitignore"):
        shutil.copy(ROOT / name, project.root / name)
    # Each stage costs seconds to start, and the minor controls all share one command.
    pipeline = YAML().load(project.root / "dvc.yaml")
    del pipeline["stages"]["score_control"]["matrix"]["system"][:-1]
    YAML().dump(pipeline, project.root / "dvc.yaml")
    annotations = project.root / "data/sample/source/ecqa.jsonl"
    annotations.write_text("".join(annotations.read_text().splitlines(True)[:20]))
    project.run("git", "init", "-q")
    project.run("git", "config", "user.name", "ecqa tests")
    project.run("git", "config", "user.email", "tests@example.invalid")
    project.run("dvc", "init", "-q")
    for name in (".dvcignore", ".dvc/config"):
        shutil.copy(ROOT / name, project.root / name)
    project.set(
        {
            "profile": "sample",
            "sample.ranker.epochs": 1,
            "sample.generator.model": str(small_gpt2),
            "sample.generator.frozen_layers": 1,
            "sample.lm.max_facts": 20,
            "sample.xgp.epochs": 1,
            "sample.xgf.epochs": 1,
            "sample.decoding.seeds": [0, 1],
            "sample.decoding.max_property_tokens": 12,
            "sample.decoding.max_free_flow_tokens": 12,
            "sample.controls.questions": 2,
            "sample.score.metrics": ["rouge"],
        }
    )
    project.repro()
    project.commit()
    project.run("git", "tag", "built")
    return project


@pytest.fixture
def project(built):
    yield built
    built.run("git", "reset", "-q", "--hard", "built")
    built.run("git", "clean", "-qfd")
    built.run("dvc", "checkout", "--force")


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
    assert all(re.search("xgf|publish_scores", stage) for stage in ran)


def test_tau_reruns_only_scoring_and_shows_in_the_diff_of_every_profile(project):
    before = project.metrics()
    project.set({"sample.score.tau.rouge": 0.1})
    assert kinds(project.repro()) == {"score", "score_control", "publish_scores"}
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
    assert kinds(project.repro()) == {"publish_scores"}
    assert project.metrics() == before


@pytest.mark.parametrize(("options", "k"), [((), 1), (("--temp",), 2)])
def test_exp_run(project, options, k):
    before = project.metrics()
    printed = project.run(
        "dvc", "exp", "run", *options, "-n", f"k{k}", "-S", f"sample.retrieval.topk.right={k}"
    )
    assert kinds(stages_run(printed)) == {"select_topk", "score", "score_exact", "publish_scores"}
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
    stages = ["train_ranker", "train_xgp", "decode_xgf_ii", "score@sample-xgf-ii"]
    assert len(project.repro("--force", "--single-item", *stages)) == 4
    assert project.repro() == set()
    assert project.run("git", "status", "--porcelain") == ""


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
