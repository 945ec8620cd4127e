"""Real stages under `accelerate launch`, in two processes on the processor."""

import shutil

import numpy as np
import polars as pl
import psutil
import pytest

from ecqa.data.tables import PROPERTIES
from ecqa.retrieval.vectors import vectors_by_text

TRAINING = "train_xgp_w", "encode@sample-gold", "train_answerer@sample-answer-plain"
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


@pytest.fixture(scope="module")
def two_processes(new_project, tmp_path_factory):
    """The project, and copies of its folder after two processes and after one."""
    project, copies = new_project(), tmp_path_factory.mktemp("copies")
    project.set(
        {
            "sample.processes": 2,
            # Of 14 questions, the last batch has one, which leaves a process with nothing to do.
            "sample.xgp.batch_size": 65,
            "sample.answerer.batch_size": 13,
            "sample.decoding.sampling.batch_size": 7,
            **{f"sample.{block}.epochs": 4 for block in ("xgp", "ranker", "answerer")},
            **{f"sample.{block}.learning_rate": 3e-3 for block in ("xgp", "ranker", "answerer")},
        }
    )
    decoding = "decode_xgp@sample-xgp-w"
    printed = project.run("dvc", "repro", *TRAINING, decoding, environment=NO_GPU)
    assert printed.count("Epoch 1:") == 3
    assert "leaked" not in printed
    shutil.copytree(project.folder, copies / "two")
    project.set({"sample.processes": 1})
    project.run("dvc", "repro", "--single-item", decoding, environment=NO_GPU)
    project.run("dvc", "repro", *TRAINING, environment=NO_GPU)
    shutil.copytree(project.folder, copies / "one")
    return project, copies / "one", copies / "two"


@pytest.mark.parametrize("model", ["xgp-w", "ranker", "answer-plain"])
def test_two_processes_train_as_one_does(two_processes, model):
    _, *folders = two_processes
    for curve in ("train.csv", "val.csv"):
        losses = [pl.read_csv(folder / "curves" / model / curve)["loss"] for folder in folders]
        assert losses[0].n_unique() > 1
        np.testing.assert_allclose(*losses, atol=2e-3)


def test_two_processes_decode_and_encode_as_one_does(two_processes):
    _, *folders = two_processes
    alone, shared = (PROPERTIES.read(folder / "predictions/xgp-w.parquet") for folder in folders)
    assert len(shared) == 20
    assert shared.equals(alone)
    alone, shared = (vectors_by_text(folder / "vectors/gold") for folder in folders)
    assert list(shared) == list(alone)
    np.testing.assert_allclose(list(shared.values()), list(alone.values()), atol=2e-3)


def test_a_worker_that_dies_fails_the_stage(two_processes):
    project, *_ = two_processes
    project.set({"sample.processes": 2, "sample.xgp.epochs": 10_000})
    shutil.rmtree(project.folder / "models")
    command = "python", "-m", "stages", "train_generator", "sample", "xgp-w", "xgp"
    with project.start(*command, environment=NO_GPU) as stage:
        assert any("Epoch 1:" in line for line in stage.stdout)
        workers = psutil.Process(stage.pid).children()
        next(worker for worker in workers if worker.environ().get("RANK") == "1").kill()
        stage.communicate(timeout=120)
    assert stage.returncode != 0
    assert not any(worker.is_running() for worker in workers)
    assert not (project.folder / "models").exists()
