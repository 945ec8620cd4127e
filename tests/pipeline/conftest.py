"""Real dvc, with the real dvc.yaml, in projects that `ecqa init` laid out.

`wired` has tiny random models, for what reruns and what is written. `real` has pretrained ones.
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from benchmarks.projects import set_parameters
from ecqa.cli.project import lay_out
from ecqa.report.metrics_file import read_systems

# Would run in a page, and steer a terminal, if it were not kept as text.
MARKUP = "</script><img src=x onerror=alert(1)> {{ 7 * 7 }} \\u001b[2J"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each project is built once, by the one worker that gets all its tests."""
    for item in items:
        for name in {"wired", "real", "two_processes"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(name))


@dataclass
class Project:
    root: Path

    @property
    def folder(self):
        return self.root / "data" / "sample"

    def start(self, *command, environment=None, **options):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        usual = {"PATH": path, "PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": ""}
        return subprocess.Popen(
            command,
            cwd=self.root,
            env={**os.environ, **usual, **(environment or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def run(self, *command, check=True, environment=None):
        process = self.start(*command, environment=environment)
        printed, _ = process.communicate()
        assert (process.returncode == 0) == check, printed[-3000:]
        return printed

    def repro(self, *arguments):
        return self.stages_run("repro", *arguments)

    def stages_run(self, *arguments):
        """Those besides the fingerprint, which always runs."""
        ran = re.findall(r"Running stage '(.*?)'", self.run("dvc", *arguments))
        return set(ran) - {"fingerprint@sample"}

    def stale(self):
        """The kinds of stage whose own inputs have changed."""
        self.run("python", "-m", "stages", "fingerprint", "sample")
        names = json.loads(self.run("dvc", "status", "--json"))
        return {name.partition("@")[0] for name in names} - {"fingerprint"}

    def plan(self):
        return json.loads((self.folder / "stages.json").read_text())

    def commit(self):
        self.run("git", "add", "-A")
        self.run("git", "commit", "-qm", "Run")

    def set(self, settings):
        set_parameters(self.root, settings)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text, old
        (self.root / name).write_text(text.replace(old, new, 1))

    def annotate(self, change):
        """Rewrite each record of the sample's annotations."""
        path = self.folder / "source" / "ecqa.jsonl"
        records = map(json.loads, path.read_text().splitlines())
        path.write_text("".join(json.dumps(record | change(record)) + "\n" for record in records))

    def metrics(self, folder="sample"):
        return read_systems(self.root / "metrics" / folder)


def small_project(root, settings):
    project = Project(root)
    lay_out(root)
    annotations = project.folder / "source/ecqa.jsonl"
    annotations.write_text("".join(annotations.read_text().splitlines(True)[:20]))
    project.run("git", "config", "user.name", "ecqa tests")
    project.run("git", "config", "user.email", "tests@example.invalid")
    project.set(
        {
            "profile": "sample",
            "sample.ranker.epochs": 1,
            "sample.generator.frozen_layers": 1,
            "sample.linker.generator.frozen_layers": 1,
            "sample.lm.max_facts": 20,
            "sample.links.max_tokens": 12,
            "sample.definitions.min_support.right": 0,
            "sample.decoding.max_property_tokens": 12,
            "sample.decoding.max_free_flow_tokens": 12,
            "sample.controls.questions": 2,
            "sample.score.metrics": ["rouge"],
            **settings,
        }
    )
    return project


def built(project):
    project.printed = project.run("dvc", "repro")
    project.commit()
    project.run("git", "tag", "built")
    return project


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    """The settings that put random networks of width 16 in each model's place."""
    import torch
    import transformers

    from tests.models import tiny

    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("tiny")
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16}
    # With the usual small weights, all choices would get one score.
    encoder = transformers.BertConfig(num_hidden_layers=1, initializer_range=0.2, **sizes)
    # With tied embeddings, a random model would only repeat its last marker.
    generator = transformers.GPT2Config(n_embd=16, n_layer=2, n_head=2, tie_word_embeddings=False)
    for name, model, tokenizer in (
        ("encoder", transformers.BertModel(encoder), ENCODER),
        ("generator", transformers.GPT2LMHeadModel(generator), "distilbert/distilgpt2"),
    ):
        model.save_pretrained(folder / name)
        transformers.AutoTokenizer.from_pretrained(tokenizer).save_pretrained(folder / name)
    speaker = tiny.speaker(folder / "speaker")
    encoders = "ranker.model", "retrieval.air.vectors", "answerer.model"
    return {
        **{f"sample.{name}": str(folder / "encoder") for name in encoders},
        "sample.generator.model": str(folder / "generator"),
        "sample.linker.generator.model": str(folder / "generator"),
        "sample.prompted.model": speaker,
        "sample.prompted.examples": 1,
        "sample.ranker.dimensions": 16,
        "sample.joint.reranker.trees": 5,
        "sample.linker.epochs": 1,
        "sample.linker.learning_rate": 1e-5,
    }


@pytest.fixture(scope="session")
def new_project(tmp_path_factory, tiny_models):
    """Call it for a project of tiny models in which nothing has run. Its name is no pattern."""
    return lambda: small_project(tmp_path_factory.mktemp("project") / "run[1]", tiny_models)


@pytest.fixture(scope="session")
def wired(new_project):
    project = new_project()
    questions = project.folder / "source/train_rand_split.jsonl"
    questions.write_text(questions.read_text().replace('"stem": "', f'"stem": "{MARKUP} '))
    project.set({"sample.decoding.seeds": [0, 1]})
    return built(project)


@pytest.fixture
def project(wired):
    yield wired
    wired.run("git", "reset", "-q", "--hard", "built")
    wired.run("git", "clean", "-qfd")
    wired.run("dvc", "checkout", "--force")


@pytest.fixture(scope="session")
def real(tmp_path_factory, small_gpt2):
    settings = {
        "sample.generator.model": str(small_gpt2),
        "sample.linker.generator.model": str(small_gpt2),
        "sample.prompted.examples": 2,
        "sample.score.metrics": ["rouge", "novel"],
    }
    return built(small_project(tmp_path_factory.mktemp("project"), settings))
