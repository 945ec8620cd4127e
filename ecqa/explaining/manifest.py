"""What a profile's folder says of its systems: their steps, and each step's settings."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ecqa.errors import InputError
from ecqa.explaining.format_1 import migrated
from ecqa.models.settings import LEFT_OUT

MANIFEST_FILE = "explainer.json"
PROMPTED = ("xgp-prompted", "xgf-prompted")
# The most trained first.
_USUAL_FOLDERS = ("data/paper", "data/cpu", "data/sample")
_ADVICE = (
    "`dvc exp run -S profile=cpu` trains them, or `dvc repro` on the sample in a few minutes. "
    "Run it in a clone, or in a folder that `ecqa init` made"
)


class StoredStep(BaseModel):
    # In `ecqa.systems`.
    module: str
    is_system: bool = True
    # The earlier steps whose tables it is given.
    reads: list[str] = []
    # The files that it loads, within the folder.
    needs: list[str] = []
    params: dict[str, Any]


class Manifest(BaseModel):
    format: Literal[2] = 2
    steps: dict[str, StoredStep]
    # What to call the fact corpus, in place of the names of its files.
    facts_source: str | None = None

    def trained(self, folder: Path) -> list[str]:
        """The systems that have all their files, but for the controls and the prompted ones."""

        def is_ready(step: StoredStep) -> bool:
            paths = [folder / path for path in step.needs]
            whole = all(path.exists() and not (path / LEFT_OUT).exists() for path in paths)
            return whole and all(is_ready(self.steps[name]) for name in step.reads)

        return [
            name
            for name, step in self.steps.items()
            if step.is_system and not name.startswith(("control-", *PROMPTED)) and is_ready(step)
        ]


def find_models(folder: Path | None, must_be_trained: bool = True) -> tuple[Path, Manifest]:
    """Of the usual folders, the first with a trained model; or else with any system at all."""
    folders, usable = [folder] if folder else list(map(Path, _USUAL_FOLDERS)), []
    for candidate in folders:
        if (path := candidate / MANIFEST_FILE).is_file():
            manifest = _read(path)
            needs = [n for name in manifest.trained(candidate) for n in manifest.steps[name].needs]
            if any(need.startswith("models/") for need in needs):
                return candidate, manifest
            if manifest.trained(candidate) or not must_be_trained:
                usable.append((candidate, manifest))
    if not usable:
        raise InputError(f"no trained models in {', '.join(map(str, folders))}. {_ADVICE}")
    return usable[0]


def _read(path: Path) -> Manifest:
    try:
        stored = json.loads(path.read_bytes())
        return Manifest.model_validate(migrated(stored) if stored["format"] == 1 else stored)
    except ValidationError as error:
        fault = error.errors()[0]
        problem = ": ".join(map(str, (*fault["loc"], fault["msg"])))
    except (ValueError, LookupError, TypeError) as error:
        problem = f"it is damaged ({error})"
    raise InputError(f"{path}: {problem}. {_ADVICE}")
