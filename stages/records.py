"""Small JSON files in which one stage tells a later one what it found."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ecqa.data.writing import write_whole
from ecqa.progress import notify


def write_record(record: Mapping[str, Any], path: Path) -> None:
    write_whole({path: json.dumps(record) + "\n"})


def read_record(path: Path) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(path.read_bytes())
    return record


def report_dropped(dropped: Mapping[str, int], folder: Path, stage: str) -> None:
    """Show what a stage dropped, by reason, and keep that for the record of the run."""
    for reason, count in dropped.items():
        notify(f"Dropped {count} {reason}")
    write_record(dropped, folder / "dropped" / f"{stage}.json")
