"""The arithmetic that the metrics' networks run in here, known without importing torch again."""

import os
import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from ecqa.fingerprints import code_digest
from ecqa.kept import kept
from ecqa.models.settings import Precision


def arithmetic(precision: Precision) -> str:
    """As in `cpu-int8`. Machines may share a cache, so it is kept under what decides it."""
    gpus = sorted(Path("/dev").glob("nvidia[0-9]*")), os.environ.get("CUDA_VISIBLE_DEVICES")
    machine = repr((platform.node(), platform.machine(), version("torch"), gpus))

    def ask(_: Sequence[str]) -> Iterator[tuple[str, str]]:
        from ecqa.scoring.cross_encoder import scoring_device

        device = scoring_device(precision)
        yield machine, f"{device.place.type}-{str(device.dtype).removeprefix('torch.')}"

    return kept("scores.sqlite", f"{precision} {code_digest(__file__)}", [machine], ask)[machine]
