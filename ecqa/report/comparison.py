"""Several systems' results as one table, with a row for each."""

from collections.abc import Sequence

from ecqa.report.formats import WRITERS, Cell, Figure, Format, Grid, is_best
from ecqa.scoring.results import Result, Score
from ecqa.scoring.statistics import Estimate

_SIGNIFICANT = 0.05


def formatted(results: Sequence[Result], form: Format) -> str:
    return WRITERS[form](every_figure(results) if form == "csv" else comparison(results))


def comparison(
    results: Sequence[Result], in_terminal: bool = False, intervals: bool = False
) -> Grid:
    """A terminal has room for the intervals, and marks the best with a star too."""
    metrics = _metrics(results)

    def cell(result: Result, metric: str) -> Cell:
        if not (score := result.scores.get(metric)):
            return ""
        differs = score.paired and score.paired.p_holm < _SIGNIFICANT
        text = with_interval(score) if in_terminal else f"{score.value:.1f}"
        interval = f"{score.low:.1f}-{score.high:.1f}" if intervals else ""
        return Figure(text, _is_best(score, metric, results), "†" if differs else "", interval)

    rows: list[list[Cell]] = [
        [r.system.name, Figure(str(len(r.system.rows))), *(cell(r, name) for name in metrics)]
        for r in results
    ]
    notes = [f"{r.system.name}: {'; '.join(own)}." for r in results if (own := coverage(r))]
    legend = _legend(results, "*" if in_terminal else "Bold")
    return Grid(["system", "rows", *metrics], rows, legend + notes, signatures(results))


def coverage(result: Result) -> list[str]:
    """Whatever makes a figure cover less than all of the references."""
    system, notes = result.system, []
    if system.missing:
        notes.append(f"{system.missing} rows have no prediction and score 0")
    if left_out := system.references_left_out:
        notes.append(f"{left_out} of {len(system.rows) + left_out} references left out")
    notes += [f"left out {count} {reason}" for reason, count in system.left_out.items()]
    own_rows = ((n, s.rows) for n, s in result.scores.items() if s.rows != len(system.rows))
    return notes + [f"{name} covers {rows} of the rows" for name, rows in own_rows]


def signatures(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(s.signature for r in results for s in r.scores.values()))


def with_interval(estimate: Estimate | None) -> str:
    return f"{estimate.value:.1f} ({estimate.low:.1f}-{estimate.high:.1f})" if estimate else ""


def _legend(results: Sequence[Result], best: str) -> list[str]:
    if len(results) == 1:
        return []
    first, *others = results
    notes = [f"{best} marks the best."]
    if tests := sum(bool(s.paired) for result in others for s in result.scores.values()):
        notes[0] += (
            f" † differs from {first.system.name} on the rows that both predicted: "
            f"p < {_SIGNIFICANT}, with Holm's correction for {tests} paired tests."
        )
    return notes + [
        f"{r.system.name} has no paired test: it and {first.system.name} predicted no row with the "
        "same id and references."
        for r in others
        if not any(score.paired for score in r.scores.values())
    ]


def every_figure(results: Sequence[Result]) -> Grid:
    """For a program or a spreadsheet: one number in a cell."""
    metrics = _metrics(results)
    rows = []
    for result in results:
        system = result.system
        counts = len(system.rows), system.missing, system.references_left_out
        row: dict[str, float | str | None] = {"system": system.name}
        row |= dict(zip(("rows", "missing", "references_left_out"), counts, strict=True))
        row |= {name: getattr(result.scores.get(name), "value", None) for name in metrics}
        for name in metrics:
            details = _details(result.scores.get(name), name, results)
            row |= {f"{name}_{part}": value for part, value in details.items()}
        rows.append(row)
    return Grid.of_columns({name: [row[name] for row in rows] for name in rows[0]})


def _details(
    score: Score | None, metric: str, results: Sequence[Result]
) -> dict[str, float | str | None]:
    paired = score and score.paired
    return {
        **{part: getattr(score, part, None) for part in ("low", "high", "rows")},
        **{p: getattr(getattr(score, p, None), "value", None) for p in ("right", "wrong")},
        "best": int(_is_best(score, metric, results)) if score and len(results) > 1 else None,
        **{part: getattr(paired, part, None) for part in ("difference", "p_value", "p_holm")},
        "paired_rows": getattr(paired, "rows", None),
        "signature": getattr(score, "signature", None),
    }


def _metrics(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(name for result in results for name in result.scores))


def _is_best(score: Score, metric: str, results: Sequence[Result]) -> bool:
    return is_best(score.value, [r.scores[metric].value for r in results if metric in r.scores])
