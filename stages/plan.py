"""dvc.yaml's stages for one profile, as `fingerprint` wrote them down for the others."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ecqa.errors import InputError

REFRESH = "Run `dvc repro fingerprint`, which `--single-item` and `--downstream` skip"


@dataclass(frozen=True)
class Planned:
    name: str
    # What follows `python -m stages`: the stage's module, the profile, and so on.
    arguments: list[str]
    # Without the profile's name; the whole profile is "".
    params: list[str]
    deps: list[str]
    outs: list[str]

    @property
    def modules(self) -> list[str]:
        module, _, *others = self.arguments
        systems = [f"ecqa.systems.{others[0]}"] if module == "predict" else []
        return [f"stages.{module}", *systems]

    @property
    def code(self) -> Path:
        """The dependency that holds the fingerprint."""
        folder = code_folder(self.arguments[1])
        found = [dep for dep in map(Path, self.deps) if dep.parent == folder]
        if len(found) != 1:
            raise InputError(f"dvc.yaml: {self.name} needs one dep in {folder.as_posix()}")
        return found[0]


def code_folder(profile: str) -> Path:
    return Path("data", profile, "code")


def plan_path(profile: str) -> Path:
    return Path("data", profile, "stages.json")


def read_plan(profile: str) -> list[Planned]:
    path = plan_path(profile)
    return [Planned(**stage) for stage in json.loads(path.read_bytes())] if path.exists() else []


def steps_in(plan: Sequence[Planned]) -> dict[str, Planned]:
    """The stages that run a step of a system, by the table that each writes."""
    return {stage.outs[0]: stage for stage in plan if stage.arguments[0] == "predict"}


def find_planned(arguments: Sequence[str]) -> Planned:
    for stage in read_plan(arguments[1]):
        if stage.arguments == list(arguments):
            return stage
    raise InputError(f"no stage is known to run `{' '.join(arguments)}`. {REFRESH}")
