"""Explanations for a person at a terminal."""

import textwrap
from collections.abc import Sequence

from ecqa.explaining.explanation import Explanation
from ecqa.report.formats import printable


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
        if explained.explanation:
            lines += ["", *textwrap.wrap(explained.explanation, 100)]
        lines.append("")
    systems = explanations[0].systems
    lines.append(f"By {' and '.join(systems)}. {'They' if systems[1:] else 'It'} can be wrong.")
    print(*map(printable, lines), sep="\n")
