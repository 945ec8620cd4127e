"""A system's files in metrics/: its scores, which DVC compares, and their details beside them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ecqa.data.writing import write_whole
from ecqa.scoring.catalogue import METRICS

# Each system's scores and details together.
Systems = Mapping[str, Mapping[str, Any]]

SCORE_KEYS = (*METRICS, "accuracy")
_DETAILS = "details"


def metrics_of(summary: Mapping[str, Any]) -> dict[str, Any]:
    """A result's scores by metric, and then each kind of detail by metric."""
    scores = summary["scores"]

    def by_metric(key: str) -> dict[str, Any]:
        return {metric: score[key] for metric, score in scores.items() if key in score}

    details = {
        "low": by_metric("low"),
        "high": by_metric("high"),
        **{
            side: {m: s["value"] for m, s in by_metric(side).items()} for side in ("right", "wrong")
        },
        "desiderata": summary.get("desiderata"),
        "signatures": by_metric("signature"),
    }
    return {
        **by_metric("value"),
        "rows": summary["rows"],
        **{name: values for name, values in details.items() if values},
    }


def write_systems(folder: Path, systems: Systems) -> None:
    """A system without scores loses its files."""
    files = {}
    for name, found in systems.items():
        files[folder / f"{name}.json"] = {k: v for k, v in found.items() if k in SCORE_KEYS}
        files[folder / _DETAILS / f"{name}.json"] = {
            key: value for key, value in found.items() if key not in SCORE_KEYS
        }
    write_whole({path: json.dumps(own, indent=2) + "\n" for path, own in files.items() if own})
    for path, own in files.items():
        if not own:
            path.unlink(missing_ok=True)


def read_systems(folder: Path) -> Systems:
    """Format 1 has the details in the scores' own file."""

    def read(path: Path) -> dict[str, Any]:
        found: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}
        return found

    paths = sorted(folder.glob("*.json"))
    return {path.stem: read(folder / _DETAILS / path.name) | read(path) for path in paths}
