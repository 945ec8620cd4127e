"""A run that cannot go on says why in one line, and spoils nothing."""

import os
import re
import signal
from pathlib import Path

import psutil
import pytest

from stages.plan import Planned
from stages.stage import Stage


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("sample.xgf.epoch", 3, "sample.xgf.epoch: unknown parameter"),
        ("sample.generator.model", "data/sample/source", "sample.generator.model: the model"),
    ],
)
def test_a_setting_that_cannot_work_fails_before_any_training(new_project, name, value, message):
    project = new_project()
    project.set({name: value})
    printed = project.run("dvc", "repro", check=False)
    assert message in printed
    assert "Traceback" not in printed
    assert "Epoch" not in printed


def test_fetch_needs_no_model_and_no_java(new_project, tmp_path):
    project = new_project()
    project.set({"profile": "cpu", "cpu.data.source": "data/sample/source"})
    project.set({"cpu.ranker.model": "no/such-model"})
    bare = {"JAVA_HOME": str(tmp_path), "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    project.run("dvc", "repro", "fetch", environment=bare)
    assert (project.root / "data/cpu/raw/ecqa.jsonl").exists()
    project.set({"cpu.data.source": "nowhere"})
    assert "cpu.data.source: nowhere" in project.run(
        "dvc", "repro", "fetch", check=False, environment=bare
    )


def test_a_system_cannot_read_a_parameter_that_its_stage_does_not_declare(project):
    project.edit("dvc.yaml", ', "${item.p}.retrieval.topk"', "")
    project.run("python", "-m", "stages", "fingerprint", "sample")
    selecting = "predict", "sample", "topk", "gold-bm25-topk"
    printed = project.run("python", "-m", "stages", *selecting, check=False)
    assert "retrieval.topk: it must be in params.yaml, and among the stage's params" in printed


def test_a_system_that_mostly_writes_nothing_fails_its_stage(project):
    project.edit("ecqa/systems/topk.py", "otherwise(settings.k.wrong)", "otherwise(0)")
    printed = project.run("dvc", "repro", "select_topk@sample-gold-bm25", check=False)
    assert "gold-bm25-topk wrote nothing for 16 of 20 rows" in printed


def test_bad_data_leaves_the_earlier_results_whole(project):
    before, annotations = project.metrics(), project.folder / "source/ecqa.jsonl"
    annotations.write_text(annotations.read_text()[:-20])
    assert "ecqa.jsonl:20: not a whole JSON object" in project.run("dvc", "repro", check=False)
    assert project.metrics() == before
    assert (project.folder / "models/xgp/model.safetensors").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named_and_spares_the_metrics(project):
    before = project.metrics()
    for stage, written in (
        ("match", "data/sample/tuples.parquet"),
        ("finish", "metrics/sample/.xgp.json.partial"),
    ):
        (project.root / written).unlink(missing_ok=True)
        (project.root / written).symlink_to("/dev/full")
        printed = project.run("python", "-m", "stages", stage, "sample", check=False)
        (project.root / written).unlink(missing_ok=True)
        assert re.fullmatch("error: .*(disk is full|No space left).*", printed.strip())
    assert project.metrics() == before


def group_of(process):
    members = psutil.process_iter(["status"])
    return [p for p in members if p.info["status"] != "zombie" and _group(p) == process.pid]


def _group(process):
    try:
        return os.getpgid(process.pid)
    except ProcessLookupError:
        return None


@pytest.mark.parametrize("start", [{}, {"ECQA_COLD_START": "1"}], ids=["warm", "cold"])
@pytest.mark.parametrize("stop", ["Ctrl-C", "kill"])
def test_a_stopped_stage_leaves_no_traceback_and_no_process(new_project, start, stop):
    project = new_project()
    waiting = 'print("fetching", flush=True); __import__("time").sleep(100); fetch('
    project.edit("stages/fetch.py", "        fetch(", f"        {waiting}")
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with project.start(
        "dvc", "repro", "fetch", environment=start, process_group=0, **heeding
    ) as dvc:
        assert any("fetching" in line for line in dvc.stdout)
        if stop == "Ctrl-C":
            os.killpg(dvc.pid, signal.SIGINT)
        else:
            own = [p for p in group_of(dvc) if p.cmdline()[1:3] == ["-m", "stages"]]
            min(own, key=lambda process: process.pid).kill()
        printed, _ = dvc.communicate(timeout=60)
    assert dvc.returncode != 0
    assert "Traceback" not in printed
    assert ("error: the stage was stopped" in printed) == (stop == "Ctrl-C")
    psutil.wait_procs(group_of(dvc), timeout=2)
    assert not group_of(dvc)


def test_a_checkpoint_outlives_a_failure_but_not_other_inputs_or_success(tmp_path):
    from ecqa.models.device import find_device
    from stages.resuming import resumable

    (dep := tmp_path / "examples").write_text("first")
    planned, device = Planned("train", [], [], [str(dep)], []), find_device("fp32")

    def found(declared, fail=True):
        try:
            with resumable(Stage(planned, tmp_path, declared, None), "model", device) as checkpoint:
                stored = checkpoint.load()
                if not stored and declared == {"seed": 0} and dep.read_text() == "first":
                    checkpoint.save(({}, "progress"))
                if fail:
                    raise KeyboardInterrupt
        except KeyboardInterrupt:
            pass
        return stored and stored[1]

    assert (found({"seed": 0}), found({"seed": 1})) == (None, None)
    dep.write_text("second")
    assert found({"seed": 0}) is None
    dep.write_text("first")
    assert found({"seed": 0}, fail=False) == "progress"
    assert not (tmp_path / "checkpoints" / "model").exists()
