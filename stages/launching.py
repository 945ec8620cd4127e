"""Several processes for one stage."""

import os
import sys
from collections.abc import Sequence

import torch

from ecqa.models import processes


def share(count: int, arguments: Sequence[str]) -> None:
    """Start the same command again under `accelerate launch`; or there, join the others."""
    if "LOCAL_RANK" in os.environ:
        processes.join()
        return
    command = [
        *(sys.executable, "-m", "accelerate.commands.launch"),
        # On processors too, this is what makes accelerate start and watch several processes.
        "--multi_gpu",
        f"--num_processes={count}",
        f"--num_cpu_threads_per_process={max(1, torch.get_num_threads() // count)}",
        *("--module", "stages", *arguments),
    ]
    os.execv(sys.executable, command)
