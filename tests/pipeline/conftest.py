"""Real dvc in a project that `ecqa init` laid out, with the sample profile made smaller."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from ecqa.cli.project import lay_out

# Would run in a page, and steer a terminal, if it were not kept as text.
MARKUP = "</script><img src=x onerror=alert(1)> {{ 7 * 7 }} \\u001b[2J"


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
        return self.stages_run("repro", *arguments)

    def stages_run(self, *arguments):
        return set(re.findall(r"Running stage '(.*?)'", self.run("dvc", *arguments)))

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


@pytest.fixture(scope="session")
def built(tmp_path_factory, small_gpt2):
    project = Project(tmp_path_factory.mktemp("project"))
    lay_out(project.root)
    annotations = project.root / "data/sample/source/ecqa.jsonl"
    annotations.write_text("".join(annotations.read_text().splitlines(True)[:20]))
    questions = project.root / "data/sample/source/train_rand_split.jsonl"
    questions.write_text(questions.read_text().replace('"stem": "', f'"stem": "{MARKUP} '))
    project.run("git", "config", "user.name", "ecqa tests")
    project.run("git", "config", "user.email", "tests@example.invalid")
    project.set(
        {
            "profile": "sample",
            "sample.ranker.epochs": 1,
            "sample.generator.model": str(small_gpt2),
            "sample.generator.frozen_layers": 1,
            "sample.lm.max_facts": 20,
            "sample.xgp.epochs": 1,
            "sample.xgf.epochs": 1,
            "sample.linker.generator.model": str(small_gpt2),
            "sample.linker.generator.frozen_layers": 1,
            "sample.linker.epochs": 1,
            "sample.links.max_tokens": 12,
            "sample.definitions.min_support.right": 0,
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
