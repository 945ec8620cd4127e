"""What a stage dropped, by reason: shown, and kept for the record of the run."""

import json
from collections.abc import Mapping
from pathlib import Path

from ecqa.progress import notify


def report_dropped(dropped: Mapping[str, int], folder: Path, stage: str) -> None:
    for reason, count in dropped.items():
        notify(f"Dropped {count} {reason}")
    (folder / "dropped").mkdir(exist_ok=True)
    (folder / "dropped" / f"{stage}.json").write_text(json.dumps(dropped, indent=2) + "\n")
