"""Work in progress that outlives a killed process."""

import json
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from ecqa.models import processes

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
        with safe_open(self._file, "pt") as stored:
            if stored.metadata()["key"] != self.key:
                return None
            names = stored.keys()
            tensors = {name: stored.get_tensor(name).clone() for name in names}
            return tensors, json.loads(stored.metadata()["progress"])

    def save_if_due(self, state: Callable[[], State]) -> None:
        if time.monotonic() - self._last_saved >= self.interval_seconds:
            self.save(state())

    def save(self, state: State) -> None:
        if not processes.is_first():
            return
        tensors, progress = state
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = self._file.with_suffix(".partial")
        save_file(tensors, partial, {"key": self.key, "progress": json.dumps(progress)})
        partial.replace(self._file)
        self._last_saved = time.monotonic()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
