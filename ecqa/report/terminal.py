"""Results for a person at a terminal."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ecqa.report.comparison import comparison, coverage, signatures, with_interval
from ecqa.report.formats import Cell, printable
from ecqa.scoring.agreement import Agreement, Correlation
from ecqa.scoring.calibration import Calibration
from ecqa.scoring.results import Comparison, Result


def print_results(results: Sequence[Result]) -> None:
    if len(results) == 1:
        _print_one(results[0])
    else:
        _print_several(results)
    _print_lines(["", *signatures(results)])


def _print_one(result: Result) -> None:
    system, scores = result.system, result.scores.values()
    _print_lines(["; ".join([f"{system.name}: {len(system.rows)} rows", *coverage(result)])])
    columns = {
        "metric": list(result.scores),
        "score (95% interval)": [with_interval(score) for score in scores],
        "right choices": [with_interval(score.right) for score in scores],
        "wrong choices": [with_interval(score.wrong) for score in scores],
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    _print_table(columns, zip(*columns.values(), strict=True))
    _print_lines([_desiderata(result)])


def _print_several(results: Sequence[Result]) -> None:
    grid = comparison(results, in_terminal=True)
    _print_table(grid.header, grid.rows)
    _print_lines(grid.notes)
    _print_lines(f"{r.system.name}: {_desiderata(r)}" for r in results if r.desiderata)
    tests = [
        [r.system.name, name, _test(score.paired), f"{score.paired.p_holm:.4f}"]
        for r in results
        for name, score in r.scores.items()
        if score.paired
    ]
    if tests:
        print()
        _print_table(["system", "metric", f"against {results[0].system.name}", "Holm's p"], tests)


def print_calibrations(calibrations: Mapping[str, Calibration]) -> None:
    rows = (
        [name, str(c.tau), f"{c.f1:.1f}", "undefined" if c.pearson is None else f"{c.pearson:.1f}"]
        for name, c in calibrations.items()
    )
    _print_table(["metric", "best τ", "F1", "Pearson"], rows)
    _print_lines(c.signature for c in calibrations.values())


def print_agreement(agreement: Agreement) -> None:
    def cells(found: Correlation) -> list[str]:
        return [f"{found.value:.2f} ({found.low:.2f} to {found.high:.2f})", str(found.rows)]

    rows = []
    for name, found in agreement.metrics.items():
        rows.append([name, *cells(found)])
        rows += [[f"{name}, without τ", *cells(found.without_tau)]] if found.without_tau else []
    rows += [["one more rater", *cells(agreement.rater)]] if agreement.rater else []
    print(f"{agreement.explanations} explanations of {agreement.questions} questions")
    _print_table(["metric", "Spearman with the mean rating (95% interval)", "rows"], rows)
    if systems := agreement.systems.items():
        columns = ["rating", *agreement.metrics]
        print()
        _print_table(
            ["system", *columns],
            ([name, *(str(own.get(column, "")) for column in columns)] for name, own in systems),
        )
    _print_lines(["", *(found.signature for found in agreement.metrics.values())])


def _test(paired: Comparison) -> str:
    return f"{paired.difference:+.1f}, p = {paired.p_value:.4f}, {paired.rows} rows"


def _desiderata(result: Result) -> str:
    return ", ".join(f"{name} {share:.1f}%" for name, share in result.desiderata.items())


def _print_lines(lines: Iterable[str]) -> None:
    """Text from a file or a model must not steer the terminal."""
    for line in lines:
        print(printable(line))


def _print_table(header: Iterable[str], rows: Iterable[Sequence[Cell]]) -> None:
    def text(cell: Cell) -> Text:
        if isinstance(cell, str):
            return Text(printable(cell))
        return Text(f"{cell.text}{'*' * cell.bold}{cell.mark}", "bold" if cell.bold else "")

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for name in header:
        table.add_column(text(name))
    for row in rows:
        table.add_row(*map(text, row))
    Console(width=10_000).print(table)
