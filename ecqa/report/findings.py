"""What a task's scores show, in words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from ecqa.answering.answers import PLAIN
from ecqa.report.formats import is_best
from ecqa.report.glossary import marked, marked_metric, stand_ins
from ecqa.report.tasks import Task, ranked

# The paper's `sts` is by a lost model, and its `rouge` is miscomputed.
_AS_IN_THE_PAPER = "exact", "spice", "cider", "meteor"


@dataclass(frozen=True)
class Finding:
    task: Task
    best: str
    headline: str
    leads: Sequence[str]
    # Where a control wins.
    warnings: Sequence[str]
    notes: Sequence[str]


def finding_of(task: Task) -> Finding:
    best, first = task.best, task.metrics[0]
    rivals = _rivals(task)
    leads = ["It is one of the paper's methods."] * (best in task.paper)
    leads += [_lead(task, name, role) for name, role in rivals.items()]
    named = {name: {**task.systems, **task.controls}[name] for name in (best, *rivals)}
    fooled = _won_by_the_echo(task)
    notes = task.limits + stand_ins(named, [first, *fooled])
    if printed := list(_against_the_printed(task)):
        leads += printed
        notes += task.caveats
    values = [scores[first] for scores in task.systems.values() if first in scores]
    verb = "scores" if len(task.systems) == 1 else "is best, with"
    if sum(is_best(value, values) for value in values) > 1:
        verb = "ties for best, with"
    headline = f"{verb} {task.systems[best][first]:.1f} on {marked_metric(first)}"
    label = marked(best, named[best])
    return Finding(
        task, label, headline, list(filter(None, leads)), list(_warnings(task, fooled)), notes
    )


def _rivals(task: Task) -> dict[str, str]:
    others = [name for name in ranked(task.systems, task.metrics[0]) if name != task.best]
    rivals = dict.fromkeys(others[:1], "the next best")
    if PLAIN in others:
        rivals[PLAIN] = "which had no explanations"
    if task.best not in task.paper and (papers := [n for n in others if n in task.paper]):
        rivals[papers[0]] = "the best of the paper's methods as run here"
    return rivals | ({task.echo: "the echo"} if task.echo else {})


def _lead(task: Task, rival: str, role: str) -> str:
    ours, theirs = task.systems[task.best], {**task.systems, **task.controls}[rival]
    if not (metric := next((m for m in task.metrics if m in ours and m in theirs), None)):
        return ""
    whom = role if rival == task.echo else f"{marked(rival, theirs)}, {role}"
    on = "" if metric == task.metrics[0] else f"On {metric}, "
    text = f"{on}{_gap(ours[metric], theirs[metric])} {whom} ({theirs[metric]:.1f})."
    lows, highs = ([scores[end][metric] for scores in (ours, theirs)] for end in ("low", "high"))
    if ours.get("signatures", {}).get(metric) != theirs.get("signatures", {}).get(metric):
        text += " They were not scored on the same rows in the same way."
    elif rival == PLAIN and "p_against_plain" in ours:
        text += f" A paired test gives p = {ours['p_against_plain']:.2g}."
    elif max(lows) <= min(highs):
        text += " Their intervals overlap."
    return text[0].upper() + text[1:]


def _against_the_printed(task: Task) -> Iterator[str]:
    ours = task.systems[task.best]
    for metric in filter(ours.__contains__, _AS_IN_THE_PAPER):
        if printed := [figures[metric] for figures in task.paper.values() if metric in figures]:
            gap = _gap(ours[metric], max(printed))
            yield f"On {metric}, {gap} the best figure that the paper prints ({max(printed)})."
            return


def _gap(ours: float, theirs: float) -> str:
    """Between the figures as they are shown."""
    gap = round(ours, 1) - round(theirs, 1)
    return f"{abs(gap):.1f} points {'above' if gap > 0 else 'below'}" if gap else "level with"


def _won_by_the_echo(task: Task) -> dict[str, bool]:
    """The metrics on which it beats the best system, and whether it beats all the others too."""
    echo = task.controls.get(task.echo or "", {})

    def beats(metric: str, name: str) -> bool:
        return bool(round(echo[metric], 1) > round(task.systems[name].get(metric, -1), 1))

    return {
        metric: all(beats(metric, name) for name in task.systems)
        for metric in task.metrics
        if metric in echo and metric in task.systems[task.best] and beats(metric, task.best)
    }


def _warnings(task: Task, fooled: Mapping[str, bool]) -> Iterator[str]:
    wins = [
        f"{whom} on {', '.join(map(marked_metric, metrics))}"
        for whom, of_all in (("every system", True), ("this one", False))
        if (metrics := [metric for metric in fooled if fooled[metric] == of_all])
    ]
    if wins:
        yield f"The echo, which explains nothing, beats {'; and '.join(wins)}."
    above = takewhile(task.controls.__contains__, task.compared)
    if others := [name for name in above if name != task.echo]:
        yield f"Controls that score higher still: {', '.join(others)}."
