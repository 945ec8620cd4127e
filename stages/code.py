"""The fingerprint of the code that a stage runs."""

from pathlib import Path

from ecqa.errors import InputError
from ecqa.fingerprints import Fingerprints
from stages.plan import REFRESH, Planned


def new_fingerprints() -> Fingerprints:
    # That module only checks, and it imports every system's settings.
    return Fingerprints(Path.cwd(), [Path.cwd() / "stages" / "params.py"])


def code_lines(stage: Planned, fingerprints: Fingerprints) -> list[str]:
    files = []
    for module in stage.modules:
        found = fingerprints.module_files(module)
        if len(found) <= module.count("."):
            raise InputError(f"dvc.yaml: {stage.name} runs {module}, which does not exist")
        files += found
    return fingerprints.of(files)


def check_unchanged(stage: Planned) -> None:
    """Else DVC would remember the new code's result as the old code's."""
    recorded = stage.code.read_text("utf-8").splitlines() if stage.code.exists() else []
    lines = code_lines(stage, new_fingerprints())
    if changed := [line.split()[0] for line in lines if line not in recorded]:
        raise InputError(f"{changed[0]} has changed since its fingerprint was taken. {REFRESH}")
