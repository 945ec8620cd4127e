"""Put the scores into metrics/, with a record of how they were made, and show them."""

import io
import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pooch
from ruamel.yaml import YAML

from ecqa.data.files import OMCS_FILE
from ecqa.data.sources import read_addresses
from ecqa.data.tables import CORPUS
from ecqa.data.writing import write_whole
from ecqa.report.markdown import systems_table
from stages.params import Profile
from stages.run import run

_USERS_OF_OMCS = ("silver-", "xgp.", "xgf-ii.", "answer-facts.")
_LIBRARIES = ("ecqa", "torch", "transformers", "sentence-transformers")


def main(params: Profile, folder: Path) -> None:
    destination = Path("metrics", folder.name, "val" if params.eval.split == "val" else "")
    inputs = _checksums(folder / "raw")
    official_omcs = read_addresses(Path("data/official.yaml"))[OMCS_FILE].sha256
    facts = len(CORPUS.read(folder / "facts.parquet"))

    systems, left_out = {}, []
    for path in sorted((folder / "scores").glob("*.json")):
        if not (scores := json.loads(path.read_text())):
            left_out.append(path.stem)
            continue
        if inputs.get(OMCS_FILE) != official_omcs and path.name.startswith(_USERS_OF_OMCS):
            scores["stand_in"] = f"{facts} facts in place of the official OMCS file"
        systems[path.stem] = scores

    commit = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True).stdout
    record = {
        "commit": commit.strip(),
        "libraries": {name: version(name) for name in _LIBRARIES},
        "input_sha256": inputs,
        "dropped": {
            reason: count
            for path in sorted((folder / "dropped").glob("*.json"))
            for reason, count in json.loads(path.read_text()).items()
        },
        "params": params.model_dump(),
    }
    files = {
        f"{name}.json": json.dumps(scores, indent=2) + "\n" for name, scores in systems.items()
    }
    files["run.yaml"] = as_yaml(record)
    files["dataset.yaml"] = as_yaml(json.loads((folder / "analysis.json").read_text()))
    write_whole({destination / name: text for name, text in files.items()})
    print(systems_table({name: s for name, s in systems.items() if "accuracy" not in s}))
    answerers = {name: s for name, s in systems.items() if "accuracy" in s}
    print(f"\n{systems_table(answerers, ['accuracy'], intervals=True)}")
    if left_out:
        print(f"\nLeft out, as the data has no free-flow text: {', '.join(left_out)}")
    # What remains of these came from other data.
    for name in left_out:
        (destination / f"{name}.json").unlink(missing_ok=True)


def as_yaml(content: dict[str, Any]) -> str:
    yaml, text = YAML(), io.StringIO()
    # ruamel would fold a long line in the middle of a key, which no parser reads back.
    yaml.width = sys.maxsize
    yaml.dump(content, text)
    return text.getvalue()


def _checksums(folder: Path) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): pooch.file_hash(path)
        for path in sorted(filter(Path.is_file, folder.rglob("*")))
    }


if __name__ == "__main__":
    run(main)
