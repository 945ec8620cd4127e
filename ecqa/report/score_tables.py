"""The tables of a pipeline's scores."""

from collections.abc import Sequence
from dataclasses import replace

from ecqa.report.formats import Cell, Figure, Grid, is_best
from ecqa.report.glossary import defined, marked, marked_metric, stand_ins
from ecqa.report.metrics_file import Systems
from ecqa.report.plots import score_bars
from ecqa.report.tables import Table
from ecqa.report.tasks import Task, ranked

_ROUGE = "The paper's rouge is too low: its code gives 0 when the reference is the longer text."


def task_table(task: Task) -> Table:
    table = _table(task, task.compared)
    return replace(table, plots=score_bars(task))


def control_tables(tasks: Sequence[Task]) -> list[Table]:
    """Each kind's controls, beside the best system of the task that has the most metrics."""
    tables = {}
    for task in sorted(tasks, key=lambda task: -len(task.metrics)):
        if task.controls and (names := tuple(task.controls)) not in tables:
            kind = "properties" if "right" in task.controls[names[0]] else "paragraphs"
            about = "Controls explain nothing. A metric on which one does well can be fooled."
            best = {task.best: task.systems[task.best]}
            own = Task(
                f"controls-{kind}", f"Controls for {kind}", about, best, task.controls, task.metrics
            )
            tables[names] = _table(own, best | dict(ranked(task.controls, task.metrics[0])))
    return list(tables.values())


def _table(task: Task, shown: Systems) -> Table:
    def cell(name: str, metric: str) -> Cell:
        if metric not in (scores := shown[name]):
            return ""
        value, rivals = scores[metric], [s[metric] for s in task.systems.values() if metric in s]
        return Figure(
            f"{value:.1f}",
            bold=name in task.systems and is_best(value, rivals),
            mark="!" if round(value, 1) > round(max(rivals), 1) else "",
            interval=f"{scores['low'][metric]:.1f}-{scores['high'][metric]:.1f}",
            paper=str(task.paper.get(name, {}).get(metric, "")),
        )

    rows: list[list[Cell]] = [
        [marked(name, scores), *(cell(name, m) for m in task.metrics), Figure(str(scores["rows"]))]
        for name, scores in shown.items()
    ]
    figures = [cell for row in rows for cell in row if isinstance(cell, Figure)]
    notes = ["Bold marks the best system."] * any(figure.bold for figure in figures)
    notes += ["! marks a control that beats each system shown."] * any(f.mark for f in figures)
    if any(figure.paper for figure in figures):
        notes += ["The paper's figures are from its Tables 8, 17 and 18.", *task.caveats]
        notes += [_ROUGE] * ("rouge" in task.metrics)
    header = ["system", *map(marked_metric, task.metrics), "rows"]
    grid = Grid(header, rows, notes + task.limits + stand_ins(shown, task.metrics))
    return Table(
        task.anchor,
        task.title,
        grid,
        task.about,
        terms=defined(task.metrics),
        row_terms=[defined([name]).get(name, "") for name in shown],
        controls=[name in task.controls for name in shown],
        for_csv=_every_figure(task, shown),
    )


def _every_figure(task: Task, shown: Systems) -> Grid:
    """One number in a cell, under the names that `ecqa score` gives its columns."""
    columns: dict[str, list[float | str | None]] = {"system": list(shown)}
    for key in ("rows", *task.metrics):
        columns[key] = [scores.get(key) for scores in shown.values()]
    for m in task.metrics:
        for part, key in (("low", "low"), ("high", "high"), ("signature", "signatures")):
            columns[f"{m}_{part}"] = [scores.get(key, {}).get(m) for scores in shown.values()]
    columns["stand_in"] = [" ".join(stand_ins({n: s}, ())) or None for n, s in shown.items()]
    return Grid.of_columns(columns)
