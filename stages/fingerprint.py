"""Write down what DVC cannot see for itself: each stage's code, libraries and models."""

import json
import re
import shlex
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from dvc.parsing import DataResolver
from dvc.repo import Repo
from ruamel.yaml import YAML

from ecqa.data.writing import write_whole
from ecqa.digests import digest
from ecqa.errors import InputError
from ecqa.explaining.manifest import MANIFEST_FILE, Manifest, StoredStep
from ecqa.models.hub import revision
from stages.code import code_lines, new_fingerprints
from stages.params import checked, declared_part, leaves, read_profile
from stages.plan import Planned, code_folder, plan_path, steps_in

_NAMES_A_MODEL = re.compile(r"(model|vectors)$")


def main(profile: str) -> None:
    plan, written = list(_read_stages(profile)), read_profile(profile)
    checked(profile, written, {path for stage in plan for path in stage.params})
    lines: dict[Path, set[str]] = defaultdict(set)
    fingerprints = new_fingerprints()
    for stage in plan:
        lines[stage.code].update(code_lines(stage, fingerprints))
        declared = dict(leaves(declared_part(written, stage.params)))
        if declared.get("prompted.server"):
            # The name is the server's, and means nothing on the hub.
            declared.pop("prompted.model", None)
        lines[stage.code].update(_named(k, v) for k, v in declared.items() if isinstance(v, str))
    files = {path: "\n".join(sorted(own - {""})) + "\n" for path, own in lines.items()}
    files[plan_path(profile)] = json.dumps(list(map(asdict, plan)), indent=1) + "\n"
    manifest = _manifest(plan, written, Path("data", profile))
    files[Path("data", profile, MANIFEST_FILE)] = manifest.model_dump_json(indent=1) + "\n"
    shutil.rmtree(code_folder(profile), ignore_errors=True)
    write_whole(files)


def _read_stages(profile: str) -> Iterator[Planned]:
    """Those that run a module of this package, with their matrices and variables filled in."""
    resolver = DataResolver(Repo(), str(Path.cwd()), YAML(typ="safe").load(Path("dvc.yaml")))
    for name, stage in resolver.resolve()["stages"].items():
        _, found, command = str(stage["cmd"]).partition("-m stages ")
        if not found or command.startswith("fingerprint"):
            continue
        # A mapping names the parameters of another file.
        paths = (path for path in stage.get("params", ()) if isinstance(path, str))
        params = [path.removeprefix(profile).lstrip(".") for path in paths]
        outs = [out if isinstance(out, str) else next(iter(out)) for out in stage.get("outs", ())]
        yield Planned(name, shlex.split(command), params, stage.get("deps", []), outs)


@cache
def _named(parameter: str, value: str) -> str:
    """A line for the model, file or data source that a parameter names, if it names one."""
    if _NAMES_A_MODEL.search(parameter):
        try:
            return f"{parameter} {revision(value)}"
        except InputError:
            # Only the stages that load it need to fail.
            return f"{parameter} unavailable"
    if Path(value).is_file() or (parameter.endswith("source") and Path(value).is_dir()):
        return f"{parameter} {digest(Path(value))[:16]}"
    return ""


def _manifest(plan: Sequence[Planned], written: Mapping[str, Any], folder: Path) -> Manifest:
    steps = steps_in(plan)
    given = {(folder / "asked.parquet").as_posix(), *steps}
    return Manifest(
        steps={
            stage.arguments[3]: StoredStep(
                module=stage.arguments[2],
                is_system=Path(out).parent.name == "predictions",
                reads=[steps[dep].arguments[3] for dep in stage.deps if dep in steps],
                needs=[
                    Path(dep).relative_to(folder).as_posix()
                    for dep in stage.deps
                    if dep not in given and Path(dep) != stage.code and folder in Path(dep).parents
                ],
                params=declared_part(written, stage.params),
            )
            for out, stage in steps.items()
        }
    )
