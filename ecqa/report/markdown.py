"""Markdown tables of the files in metrics/."""

from collections.abc import Mapping, Sequence
from typing import Any

from ecqa.report.metrics_file import Systems
from ecqa.scoring.catalogue import METRICS


def systems_table(
    systems: Systems,
    metrics: Sequence[str] = METRICS,
    paper: Mapping[str, Mapping[str, float]] | None = None,
    intervals: bool = False,
) -> str:
    """One row for each system. The paper's figures go in brackets, and † marks a stand-in."""
    metrics = [metric for metric in metrics if any(metric in s for s in systems.values())]

    def cell(name: str, metric: str) -> str:
        scores = systems[name]
        if metric not in scores:
            return ""
        text = f"{scores[metric]:.1f}"
        if intervals and metric in scores["low"]:
            text = with_margin(scores[metric], scores["low"][metric], scores["high"][metric])
        printed = (paper or {}).get(name, {}).get(metric)
        return text if printed is None else f"{text} [{printed}]"

    rows = [[label(name, systems[name]), *(cell(name, m) for m in metrics)] for name in systems]
    return table(["system", *metrics], rows) + stand_in_notes(systems)


def with_margin(value: float, low: float, high: float) -> str:
    return f"{value:.1f} ±{(high - low) / 2:.1f}"


def label(name: str, scores: Mapping[str, Any]) -> str:
    return f"`{name}`{' †' if 'stand_in' in scores else ''}"


def stand_in_notes(systems: Systems) -> str:
    notes = sorted({scores["stand_in"] for scores in systems.values() if "stand_in" in scores})
    return "".join(f"\n\n† With a stand-in: {note}." for note in notes)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    padded = (map(str.ljust, line, widths, strict=True) for line in lines)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in padded)
