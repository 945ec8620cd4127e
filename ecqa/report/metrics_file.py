"""The form of a file in metrics/."""

from collections.abc import Mapping
from typing import Any


def metrics_of(summary: Mapping[str, Any]) -> dict[str, Any]:
    """Scores at the top level, where `dvc metrics show` finds them, and their details below."""
    scores = summary["scores"]
    details = {
        "low": {metric: score["low"] for metric, score in scores.items()},
        "high": {metric: score["high"] for metric, score in scores.items()},
        **{
            side: {metric: s[side]["value"] for metric, s in scores.items() if side in s}
            for side in ("right", "wrong")
        },
        "desiderata": summary["desiderata"],
        "signatures": {metric: score["signature"] for metric, score in scores.items()},
    }
    return {
        **{metric: score["value"] for metric, score in scores.items()},
        "rows": summary["rows"],
        **{name: values for name, values in details.items() if values},
    }
