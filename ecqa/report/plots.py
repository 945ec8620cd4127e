"""The report's plots, as inline SVG."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ecqa.report.curves import Line
from ecqa.report.metrics_file import Systems

_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "ecqa",  # the same plot gives the same bytes
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
# A distribution's long tail would flatten the rest.
_SHOWN_SHARE = 0.995


@dataclass(frozen=True)
class Plot:
    caption: str
    svg: str


@matplotlib.rc_context(_STYLE)
def bars(systems: Systems, metric: str, caption: str) -> Plot:
    """Each system's score with its interval. Controls are grey."""
    shown = {name: scores for name, scores in systems.items() if metric in scores}
    axes = _axes(0.7 + 0.22 * len(shown))
    values, low, high = np.array(
        [[s[metric], s["low"][metric], s["high"][metric]] for s in shown.values()]
    ).T
    names = [f"{name} †" if "stand_in" in scores else name for name, scores in shown.items()]
    colours = ["#b4bac2" if name.startswith("control-") else _COLOURS[0] for name in shown]
    axes.barh(names, values, xerr=np.abs([values - low, high - values]), color=colours)
    axes.invert_yaxis()
    axes.set_xlabel(f"{metric}, %")
    return Plot(caption, _svg(axes))


@matplotlib.rc_context(_STYLE)
def lines(named: Mapping[str, Line], x_label: str, y_label: str, caption: str) -> Plot:
    axes = _axes(2.9)
    axes.set_prop_cycle(color=_COLOURS)
    for name, (x, y) in named.items():
        axes.plot(x, y, label=name, marker="." if len(x) < 15 else "", linewidth=1.4)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(color="#e8eaed")
    axes.legend(fontsize=8)
    return Plot(caption, _svg(axes))


def dataset_plots(analysis: Mapping[str, Any]) -> list[Plot]:
    sizes, parts = analysis["sizes"], analysis["information"]["distributions"]
    return [
        _distributions(sizes["counts"], "properties", "Properties in a question (Figure 1a)"),
        _distributions(sizes["lengths"], "words", "Length of a property (Figure 1b)"),
        _distributions(parts["NN"], "distinct nouns", "Nouns in a question's texts (Figure 2a)"),
        _distributions(parts["VB"], "distinct verbs", "Verbs in a question's texts (Figure 2b)"),
    ]


def _distributions(histograms: Mapping[str, Sequence[int]], x_label: str, caption: str) -> Plot:
    shares = {name: np.array(counts) / sum(counts) for name, counts in histograms.items() if counts}
    end = 2 + max(int(share.cumsum().searchsorted(_SHOWN_SHARE)) for share in shares.values())
    named = {name: (range(len(s[:end])), (100 * s[:end]).tolist()) for name, s in shares.items()}
    return lines(named, x_label, "share, %", caption)


def _axes(height: float) -> Axes:
    return Figure((4.6, height), layout="constrained").add_subplot()


def _svg(axes: Axes) -> str:
    text, figure = io.StringIO(), axes.get_figure(root=True)
    assert figure is not None
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type", "Format"))
    )
    return text.getvalue()[text.getvalue().index("<svg") :]
