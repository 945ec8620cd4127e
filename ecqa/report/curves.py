"""Plots of how scores move with a ranking's depth and with τ, and of the data's distributions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from ecqa.report.glossary import marked, marked_metric, signed, stand_ins
from ecqa.report.plots import Line, Lines
from ecqa.report.tables import texts_named
from ecqa.report.tasks import Task

# A distribution's long tail would flatten the rest.
_SHOWN_SHARE = 0.995


def recall_by_depth(ranked: pl.DataFrame) -> Line:
    """The percentage of `references` among the first of their tuple's `candidates`."""
    rows = ranked.select("candidates", "references").rows()
    depth = max(len(candidates) for candidates, _ in rows)
    ranks = [found.index(text) if text in found else depth for found, gold in rows for text in gold]
    reached = np.bincount(ranks, minlength=depth + 1)[:depth].cumsum()
    return range(1, depth + 1), (100 * reached / len(ranks)).tolist()


def tau_plots(task: Task, records: Mapping[str, Mapping[str, Any]]) -> list[Lines]:
    if "f1_by_tau" not in records.get(task.best, {}):
        return []
    metric = records[task.best]["matched_by"]
    shown = {
        name: scores
        for name, scores in task.compared.items()
        if records.get(name, {}).get("matched_by") == metric
    }
    tau = signed(shown[task.best], metric, "tau")
    caption = (
        f"A property matches a gold one when their {marked_metric(metric)} is τ or more. "
        f"The table's figures are those at τ = {tau}."
    )
    return [
        Lines(
            f"{task.anchor}-tau",
            f"{task.title}: F1 against the threshold τ",
            "\n".join([caption, *stand_ins(shown, [metric])]),
            "τ",
            f"{metric} F1, %",
            {marked(name, scores): records[name]["f1_by_tau"] for name, scores in shown.items()},
            (float(tau), f"τ = {tau}"),
        )
    ]


def dataset_plots(analysis: Mapping[str, Any], on_ecqa: bool) -> list[Lines]:
    sizes, parts = analysis["sizes"], analysis["information"]["distributions"]
    sides = "Positives support the right choice, and negatives refute a wrong one."
    words = "How many distinct ones each of a question's texts has."
    plots = {
        "1a": ("properties", "Properties in a question", sides, sizes["counts"]),
        "1b": ("words", "Length of a property", sides, sizes["lengths"]),
        "2a": ("nouns", "Nouns in a question's texts", words, texts_named(parts["NN"])),
        "2b": ("verbs", "Verbs in a question's texts", words, texts_named(parts["VB"])),
    }
    return [
        Lines(
            f"data-{unit}",
            title + f" (the paper's Figure {number})" * on_ecqa,
            caption,
            unit,
            "share, %",
            _shares(histograms),
        )
        for number, (unit, title, caption, histograms) in plots.items()
    ]


def _shares(histograms: Mapping[str, Sequence[int]]) -> dict[str, Line]:
    shares = {name: np.array(counts) / sum(counts) for name, counts in histograms.items() if counts}
    end = 2 + max(int(share.cumsum().searchsorted(_SHOWN_SHARE)) for share in shares.values())
    return {name: (range(len(s[:end])), (100 * s[:end]).tolist()) for name, s in shares.items()}
