"""The entry point of the stages that several processes can share."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from ecqa.models import processes
from stages.params import Profile
from stages.run import run


def run_shared(stage: Callable[..., None]) -> None:
    """Where `processes` is above 1, start the same command again under `accelerate launch`."""

    def launch_or_work(params: Profile, folder: Path, *arguments: str) -> None:
        if params.processes > 1:
            if "LOCAL_RANK" not in os.environ:
                _become_launcher(params.processes)
            processes.join()
        stage(params, folder, *arguments)

    run(launch_or_work)


def _become_launcher(count: int) -> None:
    import torch

    command = [
        *(sys.executable, "-m", "accelerate.commands.launch"),
        # On processors too, this is what makes accelerate start and watch several processes.
        "--multi_gpu",
        f"--num_processes={count}",
        f"--num_cpu_threads_per_process={max(1, torch.get_num_threads() // count)}",
        *("--module", f"stages.{Path(sys.argv[0]).stem}", *sys.argv[1:]),
    ]
    os.execv(sys.executable, command)
