"""Real stages under `accelerate launch`, in two processes on the processor."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import psutil
import pytest
from ruamel.yaml import YAML

from ecqa.data.tables import CORPUS, PROPERTIES, QUESTIONS, TUPLES
from ecqa.retrieval.vectors import vectors_by_text

ROOT = Path(__file__).parents[2]
TEXTS = [f"{number} cats{' and a dog' * (number % 3)}" for number in range(11)]


def start(project, stage, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", f"stages.{stage}", "sample", *arguments],
        cwd=project,
        env={**os.environ, "PYTHONPATH": str(ROOT), "CUDA_VISIBLE_DEVICES": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run(project, stage, *arguments):
    process = start(project, stage, *arguments)
    printed, _ = process.communicate()
    assert process.returncode == 0, printed[-3000:]
    return printed


@pytest.fixture
def project(tmp_path, sample_questions, sample_tuples, small_gpt2):
    """Call it with a number of processes, for a folder in which stages can run."""

    def make(processes, epochs=2):
        params = YAML(typ="safe").load(ROOT / "params.yaml")
        sample = params["sample"]
        sample |= {"processes": processes, "precision": "fp32"}
        sample["generator"] |= {"model": str(small_gpt2), "frozen_layers": 1}
        # The last batch has one question, which leaves a process with nothing to do.
        sample["xgp"] |= {"batch_size": 15, "epochs": epochs}
        sample["answerer"] |= {"batch_size": 3, "epochs": 4}
        sample["decoding"]["max_property_tokens"] = 8
        sample["decoding"]["sampling"]["batch_size"] = 7
        folder = tmp_path / str(processes)
        tuples = [sample_tuples.filter(split=s).head(20) for s in ("train", "val", "test")]
        TUPLES.write(pl.concat(tuples), folder / "data/sample/tuples.parquet")
        questions = [sample_questions.filter(split=s).head(7) for s in ("train", "val")]
        QUESTIONS.write(pl.concat(questions), folder / "data/sample/questions.parquet")
        CORPUS.write(pl.DataFrame({"text": TEXTS}), folder / "data/sample/corpora/gold.parquet")
        YAML().dump(params, folder / "params.yaml")
        return folder

    return make


def assert_the_same_losses(one, two, model):
    for curve in ("train.csv", "val.csv"):
        losses = [pl.read_csv(p / "data/sample/curves" / model / curve)["loss"] for p in (one, two)]
        assert losses[0][-1] < losses[0][0]
        np.testing.assert_allclose(*losses, atol=2e-3)


def test_two_processes_train_and_decode_as_one_does(project):
    one, two = project(1), project(2)
    run(one, "train_xgp", "xgp-w")
    assert run(two, "train_xgp", "xgp-w").count("Epoch 1:") == 1
    assert_the_same_losses(one, two, "xgp-w")

    shutil.copytree(two / "data/sample/models", one / "data/sample/models", dirs_exist_ok=True)
    for folder in (one, two):
        run(folder, "decode_xgp", "xgp-w")
    alone, shared = (
        PROPERTIES.read(p / "data/sample/predictions/xgp-w.parquet") for p in (one, two)
    )
    assert len(shared) == 20
    assert shared.equals(alone)


def test_two_processes_train_the_ranker_and_encode_as_one_does(project):
    one, two = project(1), project(2)
    for folder in (one, two):
        run(folder, "train_ranker", "ranker")
        run(folder, "encode", "gold")
    assert_the_same_losses(one, two, "ranker")
    alone, shared = (vectors_by_text(p / "data/sample/vectors/gold") for p in (one, two))
    assert list(shared) == TEXTS
    np.testing.assert_allclose(list(shared.values()), list(alone.values()), atol=2e-3)


def test_two_processes_train_the_answerer_as_one_does(project):
    one, two = project(1), project(2)
    for folder in (one, two):
        run(folder, "train_answerer", "answer-plain")
    assert_the_same_losses(one, two, "answer-plain")


def test_a_worker_that_dies_fails_the_stage(project):
    folder = project(2, epochs=1000)
    with start(folder, "train_xgp", "xgp-w") as stage:
        assert any("Epoch 1:" in line for line in stage.stdout)
        workers = psutil.Process(stage.pid).children()
        next(worker for worker in workers if worker.environ().get("RANK") == "1").kill()
        stage.communicate(timeout=120)
    assert stage.returncode != 0
    assert not any(worker.is_running() for worker in workers)
    assert not (folder / "data/sample/models").exists()
