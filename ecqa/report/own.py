"""The report of a user's own systems, from `ecqa score`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ecqa.errors import InputError
from ecqa.report.browser import Asked, browser_data
from ecqa.report.comparison import comparison, every_figure
from ecqa.report.curves import tau_plots
from ecqa.report.glossary import defined, marked_metric, stand_ins
from ecqa.report.metrics_file import metrics_of
from ecqa.report.origin import origin_of
from ecqa.report.page import Report, Section
from ecqa.report.plots import score_bars
from ecqa.report.record import report_record
from ecqa.report.tables import Table
from ecqa.report.tasks import PARAGRAPHS_SCORED, PROPERTIES_SCORED, Task, ranked
from ecqa.scoring.results import Result

_SHOWN_AT_FIRST = 3


def own_report(results: Sequence[Result], references: Path | None, with_echo: bool) -> Report:
    """The echo, if any, is the last result. A file's name says nothing of what wrote it."""
    names = _distinct([result.system.name for result in results])
    results = [
        replace(result, system=replace(result.system, name=name))
        for result, name in zip(results, names, strict=True)
    ]
    scores = {r.system.name: metrics_of(r.summary()) for r in results}
    controls = names[-1:] if with_echo else []
    metrics = list(dict.fromkeys(name for result in results for name in result.scores))
    if not metrics:
        raise InputError("--report: there is no score to show")
    free_flow = results[0].system.free_flow
    task = Task(
        "scores",
        "Free-flow explanations" if free_flow else "Properties",
        PARAGRAPHS_SCORED if free_flow else PROPERTIES_SCORED,
        {name: own for name, own in scores.items() if name not in controls},
        {name: scores[name] for name in controls},
        metrics,
    )
    definitions = defined([*metrics, *controls])
    grid = comparison(results, intervals=True)
    notes = [*grid.notes, *stand_ins(scores, metrics)]
    table = Table(
        task.anchor,
        task.title,
        replace(grid, header=list(map(marked_metric, grid.header)), notes=notes),
        task.about,
        terms=defined(metrics),
        row_terms=[definitions[name] if name in controls else "" for name in names],
        controls=[name in controls for name in names],
        for_csv=every_figure(results),
    )
    records = {result.system.name: report_record(result) for result in results}
    questions = {
        row.id: Asked(row.question.text, row.question.offered, row.question.right_labels)
        for result in results
        for row in result.system.rows
        if row.id and row.question
    }
    shown = list(ranked(task.systems, metrics[0]))[:_SHOWN_AT_FIRST]
    browser = browser_data(questions, records, [task], shown)
    about = {
        "references": references.resolve().name if references else "each file's own",
        "questions": f"{len(browser['questions']):,}",
    }
    plots = [*score_bars(task), *tau_plots(task, records)]
    sections = [Section("Tables", [table]), Section("Plots", plots=plots)]
    return Report(origin_of(references), about, [task], sections, browser, definitions)


def _distinct(names: Sequence[str]) -> list[str]:
    """One file can be given twice, or be named as the echo is, which keeps its name."""
    return [
        f"{name} ({place})" if name in names[place:] else name
        for place, name in enumerate(names, 1)
    ]
