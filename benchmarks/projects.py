"""Run DVC in a scratch project, and watch what each stage takes."""

import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil
from ruamel.yaml import YAML


def set_profile(project: Path, profile: str, changes: Mapping[str, object]) -> None:
    own = {f"{profile}.{path}": value for path, value in changes.items()}
    set_parameters(project, {"profile": profile, **own})


def set_parameters(project: Path, changes: Mapping[str, object]) -> None:
    """Without DVC, which would want a commit first."""
    params = YAML().load(project / "params.yaml")
    for path, value in changes.items():
        *parents, leaf = path.split(".")
        block = params
        for parent in parents:
            block = block[parent]
        block[leaf] = value
    YAML().dump(params, project / "params.yaml")


def watched_repro(project: Path) -> tuple[int, dict[str, dict[str, float]]]:
    """DVC's exit status, and for each kind of stage the time and peak of all processes."""
    stages: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    used: dict[int, float] = {}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment, current = {**os.environ, "PATH": path, "PYTHONUNBUFFERED": "1"}, "fingerprint"
    dvc = subprocess.Popen(
        ["dvc", "repro"],
        cwd=project,
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        process_group=0,
    )

    def follow() -> None:
        nonlocal current
        for line in dvc.stdout or ():
            print(line, end="")
            current = found[1] if (found := re.match(r"Running stage '(\w+)", line)) else current

    threading.Thread(target=follow, daemon=True).start()
    try:
        while dvc.poll() is None:
            start, before = time.perf_counter(), sum(used.values())
            time.sleep(0.5)
            own = stages[current]
            own["gib"] = max(own["gib"], _sample(dvc.pid, used) / 2**30)
            if shutil.which("nvidia-smi"):
                own["gpu_gib"] = max(own["gpu_gib"], _gpu_gib())
            own["seconds"] += time.perf_counter() - start
            own["processor_seconds"] += sum(used.values()) - before
    finally:
        with suppress(ProcessLookupError):
            os.killpg(dvc.pid, 9)
    rounded = {n: {key: round(own[key], 1) for key in own} for n, own in stages.items()}
    return dvc.returncode, rounded


def _sample(group: int, used: dict[int, float]) -> int:
    """Note each process's processor time, and give the resident bytes of them all.

    What a stage shares with the warm interpreter counts twice.
    """
    total = 0
    for process in psutil.process_iter():
        with suppress(psutil.Error, ProcessLookupError):
            if os.getpgid(process.pid) == group:
                used[process.pid] = sum(process.cpu_times()[:2])
                total += process.memory_info().rss
    return total


def _gpu_gib() -> float:
    query = "nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"
    return max(map(int, subprocess.check_output(query).split())) / 2**10
