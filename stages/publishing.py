"""Put scores into metrics/.

Each scoring stage does so itself, so that part of the pipeline shows in `dvc metrics diff`. Such a
stage's output is `persist`, or the run cache would restore it and leave metrics/ as it was.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ecqa.report.metrics_file import write_systems
from stages.records import read_record, write_record
from stages.stage import Stage

# By system: its `scores`, which are empty if it was left out, and what the report shows of it.
Records = Mapping[str, Mapping[str, Any]]


def metrics_folder(stage: Stage) -> Path:
    return Path("metrics", stage.folder.name, "val" if stage.params.eval.split == "val" else "")


def publish(stage: Stage, records: Records) -> None:
    write_record(records, Path(stage.planned.outs[0]))
    write_systems(metrics_folder(stage), {name: own["scores"] for name, own in records.items()})


def stand_in(stage: Stage, system: str) -> dict[str, str]:
    """What stood in for the official OMCS file, if the system uses that."""
    if not (system.startswith("silver-") or system in ("xgp", "xgf-ii", "answer-facts")):
        return {}
    note = read_record(stage.folder / "provenance.json")["stand_in"]
    return {"stand_in": note} if note else {}
