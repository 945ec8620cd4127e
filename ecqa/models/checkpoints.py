"""Work in progress that outlives a killed process."""

import json
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from ecqa.models import processes
from ecqa.models.device import Device
from ecqa.progress import notify

State = tuple[dict[str, torch.Tensor], Any]


@dataclass
class Checkpoint:
    """Tensors and JSON in one file. `key` stands for all inputs: another key's work is ignored.

    Only the first process touches the file.
    """

    folder: Path
    key: str
    interval_seconds: float = 240
    _last_saved: float = field(default_factory=time.monotonic, init=False)

    @property
    def _file(self) -> Path:
        return self.folder / "checkpoint.safetensors"

    def load(self) -> State | None:
        return processes.from_first(self._read)

    def _read(self) -> State | None:
        if not self._file.exists():
            return None
        try:
            with safe_open(self._file, "pt") as stored:
                notes = stored.metadata() or {}
                if notes["key"] != self.key:
                    return None
                names = stored.keys()
                tensors = {name: stored.get_tensor(name).clone() for name in names}
            if notes["checksum"] == _checksum(tensors, notes["progress"]):
                return tensors, json.loads(notes["progress"])
        except SafetensorError, KeyError:
            pass
        notify(f"{self._file} is damaged; starting afresh")
        return None

    def save_if_due(self, state: Callable[[], State]) -> None:
        if time.monotonic() - self._last_saved >= self.interval_seconds:
            self.save(state())

    def save(self, state: State) -> None:
        if not processes.is_first():
            return
        tensors, progress = state[0], json.dumps(state[1])
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = self._file.with_suffix(".partial")
        notes = {"key": self.key, "progress": progress, "checksum": _checksum(tensors, progress)}
        save_file(tensors, partial, notes)
        partial.replace(self._file)
        self._last_saved = time.monotonic()

    def discard(self) -> None:
        if processes.is_first():
            shutil.rmtree(self.folder, ignore_errors=True)


@contextmanager
def resuming(folder: Path, name: str, work_key: str, device: Device) -> Iterator[Checkpoint]:
    """A checkpoint that is valid only for these inputs, and is removed on success.

    It lies outside a stage's outputs, which DVC deletes before every run.
    """
    checkpoint = Checkpoint(folder / "checkpoints" / name, f"{work_key} {device}")
    yield checkpoint
    checkpoint.discard()


def _checksum(tensors: dict[str, torch.Tensor], progress: str) -> str:
    """safetensors checks only a file's length, and a power cut can leave zeros inside one."""
    checksum = zlib.crc32(progress.encode())
    for name, tensor in sorted(tensors.items()):
        checksum = zlib.crc32(f"{name} {tensor.dtype} {tuple(tensor.shape)}".encode(), checksum)
        checksum = zlib.crc32(tensor.cpu().flatten().view(torch.uint8).numpy().data, checksum)
    return str(checksum)
