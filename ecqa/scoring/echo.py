"""The echo: the control that only repeats the choice and the question."""

from dataclasses import replace

from ecqa.errors import InputError
from ecqa.scoring.rows import Question, Row, System, cleaned


def echo_of(question: str, choice: str, correct: bool) -> str:
    return f"{choice} {'is' if correct else 'is not'} {question}"


def echo_beside(system: System) -> System:
    """The echo on the same rows, as far as their questions are known."""
    rows = [_echoed(row, row.question, system.free_flow) for row in system.rows if row.question]
    if not rows:
        raise InputError(f"--controls: the questions have none of the ids of {system.name}")
    left_out = {why: n for why, n in system.left_out.items() if not why.startswith("rows not in")}
    if unknown := len(system.rows) - len(rows):
        left_out["references with no known question"] = unknown
    return replace(
        system,
        name="control-echo-free-flow" if system.free_flow else "control-echo",
        rows=rows,
        missing=0,
        left_out=left_out,
        references_left_out=system.references_left_out + unknown,
    )


def _echoed(row: Row, question: Question, free_flow: bool) -> Row:
    labels = question.choices if free_flow else [row.choice or ""]
    echoes = [
        echo_of(question.text, question.choices[label], label in question.right_labels)
        for label in labels
    ]
    return replace(row, runs=(cleaned([". ".join(echoes) + "."], free_flow),), predicted=True)
