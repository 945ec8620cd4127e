"""The report's plots, as numbers and positions. report.jinja draws them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ecqa.report.glossary import RATINGS, defined, marked, marked_metric, stand_ins
from ecqa.report.tasks import Task

# Points along x, and the value at each.
Line = tuple[Sequence[float], Sequence[float]]

# Their numbers share no factor, so each pairing comes up before any repeats.
_COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#222222", "#e69f00", "#56b4e9"
_DASHES = (1, 0), (7, 3), (2, 2), (8, 2, 2, 2)
_RATER = "one more rater"
_ON_THE_RATER = "One more rater's figure is estimated from how well the raters agree."
_WITHOUT_TAU = "Without τ, a property gets its best similarity to the gold, with no threshold."


class Bar(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    is_muted: bool = False


@dataclass(frozen=True)
class Axis:
    ticks: Sequence[float]

    @classmethod
    def around(cls, values: Sequence[float]) -> Axis:
        """Round ticks, with 0 among them."""
        low, high = (min(0, *values), max(0, *values)) if any(values) else (0, 1)
        unit = 10 ** math.floor(math.log10((high - low) / 6))
        step = next(unit * times for times in (1, 2, 5, 10) if 6 * unit * times >= high - low)
        return cls([n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)])

    def at(self, value: float, length: float) -> float:
        return round(length * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)


@dataclass(frozen=True)
class Bars:
    anchor: str
    title: str
    caption: str
    bars: Sequence[Bar]
    digits: int = 1

    @property
    def axis(self) -> Axis:
        return Axis.around([end for bar in self.bars for end in (bar.low, bar.high)])


@dataclass(frozen=True)
class Lines:
    anchor: str
    title: str
    caption: str
    x_label: str
    y_label: str
    lines: Mapping[str, Line]
    # A place along x, and what to write there.
    marker: tuple[float, str] | None = None

    @property
    def axes(self) -> tuple[Axis, Axis]:
        points = [point for _, _, _, own in self.styled() for point in own]
        marker = self.marker[:1] if self.marker else ()
        xs, ys = [*(x for x, _ in points), *marker], [0, *(y for _, y in points)]
        return Axis.around([0, *xs]), Axis.around(ys)

    def styled(self) -> Iterator[tuple[str, str, str, list[tuple[float, float]]]]:
        """Each line's name, colour, dashes and points. No two look the same."""
        for index, (name, line) in enumerate(self.lines.items()):
            stretch = index // (len(_COLOURS) * len(_DASHES))
            dashes = " ".join(str(length + 3 * stretch) for length in _DASHES[index % len(_DASHES)])
            points = [(x, y) for x, y in zip(*line, strict=True) if math.isfinite(y)]
            yield name, _COLOURS[index % len(_COLOURS)], dashes, points


Plot = Bars | Lines


def score_bars(task: Task) -> list[Plot]:
    plots: list[Plot] = []
    for m in task.metrics:
        shown = {name: scores for name, scores in task.compared.items() if m in scores}
        bars = [
            Bar(marked(name, s), s[m], s["low"][m], s["high"][m], name in task.controls)
            for name, s in shown.items()
        ]
        caption = ["In percent, with 95% intervals. Controls are grey.", *stand_ins(shown, [m])]
        title = f"{task.title}: {marked_metric(m)}"
        plots.append(Bars(f"{task.anchor}-{m}", title, "\n".join(caption), bars))
    return plots


def agreement_bars(agreement: Mapping[str, Any]) -> list[Plot]:
    """One plot for each set of rated explanations."""
    stand_in, plots = agreement.get("stand_in"), list[Plot]()
    for number, (name, rated) in enumerate(agreement["sets"].items(), 1):
        metrics = rated["metrics"]
        found = {marked_metric(metric): own for metric, own in metrics.items()}
        found |= {
            f"{n} without τ": own["without_tau"] for n, own in found.items() if "without_tau" in own
        }
        found |= {_RATER: rated["rater"]} if "rater" in rated else {}
        bars = [
            Bar(n, own["value"], own["low"], own["high"], n == _RATER) for n, own in found.items()
        ]
        bars.sort(key=lambda bar: -bar.value)
        signatures = {metric: own["signature"] for metric, own in metrics.items()}
        caption = [
            f"Spearman's correlation of each metric with the mean rating of "
            f"{rated['explanations']:,} explanations, with 95% intervals. "
            "At 0 a metric says nothing of the ratings, and at 1 it ranks just as they do.",
            *[_ON_THE_RATER] * ("rater" in rated),
            *[_WITHOUT_TAU] * any("without_tau" in own for own in metrics.values()),
            *defined([name], RATINGS).values(),
            *([f"With a stand-in: {stand_in}."] if stand_in else []),
            *stand_ins({name: {**metrics, "signatures": signatures}}, metrics),
        ]
        title = f"The metrics' agreement with {'ratings' if stand_in else 'people'}"
        title += f": {name}" * (len(agreement["sets"]) > 1)
        plots += [Bars(f"agreement-{number}", title, "\n".join(caption), bars, 2)] if bars else []
    return plots
