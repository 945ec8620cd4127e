"""Leave in metrics/ just the current systems' scores, with a record of the run, and show them."""

import io
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ecqa.data.writing import write_whole
from ecqa.digests import digest
from ecqa.report.markdown import systems_table
from ecqa.report.metrics_file import SCORE_KEYS, Systems, read_systems, write_systems
from stages.publishing import metrics_folder
from stages.records import read_record
from stages.results import current_records
from stages.stage import Stage

_LIBRARIES = ("ecqa", "torch", "transformers", "sentence-transformers")


def main(stage: Stage) -> None:
    folder, destination = stage.folder, metrics_folder(stage)
    current = {name: record["scores"] for name, record in current_records(stage).items()}
    files = {"run.yaml": _run(stage), "dataset.yaml": read_record(folder / "analysis.json")}
    write_whole({destination / name: as_yaml(content) for name, content in files.items()})
    write_systems(destination, current)
    for split in (Path("metrics", folder.name), Path("metrics", folder.name, "val")):
        write_systems(split, {name: {} for name in read_systems(split) if name not in current})

    systems = {name: scores for name, scores in current.items() if scores}
    _write_plots(systems, folder / "plots")
    print(systems_table({name: s for name, s in systems.items() if "accuracy" not in s}))
    if answerers := {name: s for name, s in systems.items() if "accuracy" in s}:
        print(f"\n{systems_table(answerers, ['accuracy'], intervals=True)}")
    if left_out := sorted(current.keys() - systems.keys()):
        print(f"\nLeft out, as the data has no free-flow text: {', '.join(left_out)}")


def _run(stage: Stage) -> dict[str, Any]:
    commit = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True).stdout
    raw, dropped = stage.folder / "raw", sorted((stage.folder / "dropped").glob("*.json"))
    inputs = sorted(filter(Path.is_file, raw.rglob("*")))
    return {
        "commit": commit.strip(),
        "libraries": {name: version(name) for name in _LIBRARIES},
        "input_sha256": {path.relative_to(raw).as_posix(): digest(path) for path in inputs},
        "dropped": {why: count for path in dropped for why, count in read_record(path).items()},
        "params": stage.declared,
    }


def _write_plots(systems: Systems, folder: Path) -> None:
    """A table of each metric, for `dvc plots`."""
    lines = {
        metric: [
            f"{name}{' (stand-in facts)' if 'stand_in' in scores else ''},{scores[metric]}\n"
            for name, scores in systems.items()
            if metric in scores
        ]
        for metric in SCORE_KEYS
    }
    write_whole(
        {folder / f"{m}.csv": "".join(["system,score\n", *own]) for m, own in lines.items() if own}
    )


def as_yaml(content: dict[str, Any]) -> str:
    yaml, text = YAML(), io.StringIO()
    # ruamel would fold a long line in the middle of a key, which no parser reads back.
    yaml.width = sys.maxsize
    yaml.dump(content, text)
    return text.getvalue()
