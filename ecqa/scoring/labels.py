"""Name each row's choice by its label, where the question is known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ecqa.data.answers import Reading, labels_named
from ecqa.data.text import clean
from ecqa.errors import InputError
from ecqa.scoring.files import Entries, Entry
from ecqa.scoring.rows import Question

_Known = Sequence[tuple[Entry, Question]]


def with_labels(
    entries: Entries,
    questions: Mapping[str, Question],
    spread: bool,
    reading: Reading | None = None,
) -> Entries:
    """Also mark each choice right or wrong. That of an unknown question is just cleaned.

    Where a question offers one text twice, `spread` gives the row to both labels.
    """
    if entries.free_flow:
        return entries
    known = [(row, questions[row.id]) for row in entries.rows if row.id and row.id in questions]
    rows = [
        replace(row, choice=clean(row.choice or "") or row.choice)
        for row in entries.rows
        if row.id not in questions
    ]
    for (row, question), labels in zip(known, _labels(known, reading), strict=True):
        if not labels:
            raise InputError(_unknown_choice(row, question))
        rows += [
            replace(row, choice=label, correct=label in question.right_labels)
            for label in (labels if spread else labels[:1])
        ]
    return replace(entries, rows=rows)


def _named(row: Entry, question: Question, reading: Reading) -> list[str]:
    choice = row.choice or ""
    if (labels := labels_named(choice, question.offered, reading)) or reading != "text":
        return labels
    # The authors' outputs give a choice as their programs cleaned it.
    words = clean(choice, "released").split()
    spelled = question.offered.items()
    return [label for label, text in spelled if words and clean(text, "released").split() == words]


def _labels(known: _Known, reading: Reading | None) -> list[list[str]]:
    """A choice's text can be "a", so the file as a whole decides, or else the reading."""
    if reading and reading not in ("label", "text"):
        return [_named(*pair, reading) for pair in known]
    by_label = [_named(*pair, "label") for pair in known]
    if all(by_label) and (reading == "label" or not all(_named(*pair, "text") for pair in known)):
        return by_label
    by_text = [_named(*pair, "text") for pair in known]
    if all(by_text) and not all(by_label):
        return by_text
    found = []
    for (row, _), labels, texts in zip(known, by_label, by_text, strict=True):
        if labels and texts and labels[0] not in texts and not reading:
            raise InputError(
                f"{row.where}: the choice {row.choice!r} is a label, and also the text of "
                f"choice {texts[0]}. Say which with --choice-is label or --choice-is text"
            )
        found.append(labels or texts if reading == "label" else texts or labels)
    return found


def _unknown_choice(row: Entry, question: Question) -> str:
    if not row.choice:
        return (
            f"{row.where}: properties need a `choice`. Give its column with --column choice=SOURCE"
        )
    offered = ", ".join(f"{label} ({text})" for label, text in question.offered.items())
    advice = ". If it is an index, say so with --choice-is index0 or --choice-is index1"
    return (
        f"{row.where}: the choice {row.choice!r} is not one of {offered}"
        + advice * row.choice.isdecimal()
    )
