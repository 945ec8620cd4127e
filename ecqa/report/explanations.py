"""Explanations for a person at a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.live import Live
from rich.text import Text

from ecqa.data.items import Question
from ecqa.explaining.explainer import Watcher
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


@contextmanager
def showing_drafts(question: Question) -> Iterator[Watcher]:
    """On a terminal, show each choice's text as it is written, until all are finished."""
    drafts, live = dict.fromkeys(question.labels, ""), Live(transient=True, auto_refresh=False)

    def show(_: int, label: str, text: str) -> None:
        # Not before now, as loading has its own progress to show.
        live.start()
        drafts[label] = text
        choices = zip(drafts.items(), question.choices, strict=True)
        lines = (printable(f"{label}. {choice}: {draft}") for (label, draft), choice in choices)
        live.update(Text("\n".join(lines)), refresh=True)

    try:
        yield show if live.console.is_terminal else lambda *_: None
    finally:
        live.stop()
