"""Change a project's parameters without DVC, which would want a commit first."""

from collections.abc import Mapping
from pathlib import Path

from ruamel.yaml import YAML


def set_parameters(project: Path, changes: Mapping[str, object]) -> None:
    params = YAML().load(project / "params.yaml")
    for path, value in changes.items():
        *parents, leaf = path.split(".")
        block = params
        for parent in parents:
            block = block[parent]
        block[leaf] = value
    YAML().dump(params, project / "params.yaml")
