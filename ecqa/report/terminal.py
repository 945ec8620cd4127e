"""Results for a person at a terminal."""

import re
import textwrap
from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from ecqa.explaining.explanation import Explanation
from ecqa.scoring.calibration import Calibration
from ecqa.scoring.results import Comparison, Result
from ecqa.scoring.statistics import Estimate


def print_results(results: Sequence[Result]) -> None:
    for result in results:
        system, scores = result.system, result.scores.values()
        notes = [f"{len(system.rows)} rows"]
        if system.missing:
            notes.append(f"{system.missing} of them have no prediction and score 0")
        notes += [f"left out {count} {reason}" for reason, count in system.left_out.items()]
        print(f"{system.name}: {'; '.join(notes)}")
        columns = {
            "metric": list(result.scores),
            "score (95% interval)": [_interval(score) for score in scores],
            "right choices": [_interval(score.right) for score in scores],
            "wrong choices": [_interval(score.wrong) for score in scores],
            f"against {results[0].system.name}": [_comparison(score.paired) for score in scores],
        }
        _print_table({name: cells for name, cells in columns.items() if any(cells)})
        if result is not results[0] and not any(score.paired for score in scores):
            print("No paired test: it shares no row and references with the first file.")
        print(*(f"{name} {share:.1f}%" for name, share in result.desiderata.items()), sep=", ")
        print()
    signatures = (score.signature for result in results for score in result.scores.values())
    print(*dict.fromkeys(signatures), sep="\n")


def print_calibrations(calibrations: Mapping[str, Calibration]) -> None:
    found = calibrations.values()
    _print_table(
        {
            "metric": list(calibrations),
            "best τ": [str(c.tau) for c in found],
            "F1": [f"{c.f1:.1f}" for c in found],
            "Pearson": ["undefined" if c.pearson is None else f"{c.pearson:.1f}" for c in found],
        }
    )
    print(*(c.signature for c in found), sep="\n")


def print_explanations(explanations: Sequence[Explanation]) -> None:
    lines = []
    for explained in explanations:
        lines += [explained.question, ""]
        for choice in explained.choices:
            lines.append(
                f"{choice.label}. {choice.text} ({'right' if choice.correct else 'wrong'})"
            )
            for found in choice.properties:
                origin = f"  [{found.source}, {found.score:.2f}]" if found.source else ""
                lines.append(f"   - {found.text}{origin}")
        lines += ["", *textwrap.wrap(explained.explanation, 100)]
        lines.append("")
    lines.append(f"By {' and '.join(explanations[0].systems)}. They can be wrong.")
    # Text from a file or a model must not steer the terminal.
    print(*(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines), sep="\n")


def _print_table(columns: Mapping[str, Sequence[str]]) -> None:
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for cells in zip(*columns.values(), strict=True):
        table.add_row(*cells)
    # A file's name is text, not markup.
    Console(markup=False, emoji=False, highlight=False, width=200).print(table)


def _interval(estimate: Estimate | None) -> str:
    return f"{estimate.value:.1f} ({estimate.low:.1f}-{estimate.high:.1f})" if estimate else ""


def _comparison(paired: Comparison | None) -> str:
    return (
        f"{paired.difference:+.1f}, p = {paired.p_value:.4f}, {paired.rows} rows" if paired else ""
    )
