"""Put the scores into metrics/, with a record of how they were made, and show them."""

import json
import subprocess
from importlib.metadata import version
from pathlib import Path

import pooch
from ruamel.yaml import YAML

from ecqa.data.files import OMCS_FILE
from ecqa.data.sources import read_addresses
from ecqa.data.tables import CORPUS
from ecqa.report.markdown import systems_table
from stages.params import Profile
from stages.run import run

_USERS_OF_OMCS = ("silver-", "xgp.", "xgf-ii.")
_LIBRARIES = ("ecqa", "torch", "transformers", "sentence-transformers")


def main(params: Profile, folder: Path) -> None:
    destination = Path("metrics", folder.name, "val" if params.eval.split == "val" else "")
    destination.mkdir(parents=True, exist_ok=True)
    inputs = _checksums(folder / "raw")
    official_omcs = read_addresses(Path("data/official.yaml"))[OMCS_FILE].sha256
    facts = len(CORPUS.read(folder / "facts.parquet"))

    systems = {}
    for path in sorted((folder / "scores").glob("*.json")):
        systems[path.stem] = scores = json.loads(path.read_text())
        if inputs[OMCS_FILE] != official_omcs and path.name.startswith(_USERS_OF_OMCS):
            scores["stand_in"] = f"{facts} facts in place of the official OMCS file"
        (destination / path.name).write_text(json.dumps(scores, indent=2) + "\n")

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
    YAML().dump(record, destination / "run.yaml")
    print(systems_table(systems))


def _checksums(folder: Path) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): pooch.file_hash(path)
        for path in sorted(filter(Path.is_file, folder.rglob("*")))
    }


if __name__ == "__main__":
    run(main)
