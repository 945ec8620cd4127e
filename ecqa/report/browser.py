"""The data behind the report's browser of questions. report.js shows it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ecqa.report.glossary import marked
from ecqa.report.tasks import Task


class Asked(NamedTuple):
    text: str
    # By label.
    choices: Mapping[str, str]
    right_labels: Collection[str]


def browser_data(
    questions: Mapping[str, Asked],
    records: Mapping[str, Mapping[str, Any]],
    tasks: Sequence[Task],
    shown: Collection[str],
) -> dict[str, Any]:
    """A text stands once, in `texts`, and elsewhere as its place there.

    A question has parts: its choices, and its paragraph. A part's `outputs` are keyed by a system's
    place, and each is its scores, why any is low, and then its texts.
    """
    places: dict[str, int] = {}

    def place(text: str) -> int:
        return places.setdefault(text, len(places))

    # An echo stands in several tasks, and keeps the metrics of the first.
    task_of = {name: task for task in reversed(tasks) for name in task.compared}
    names = dict.fromkeys(name for task in tasks for name in task.compared if name in records)
    # Files that carry their own references can differ in them, and can repeat a row.
    parts: dict[str, dict[Any, dict[str, Any]]] = {id_: {} for id_ in questions}
    without_id: dict[tuple[str, ...], str] = {}
    systems = []
    for number, name in enumerate(sorted(names, key=lambda name: name in task_of[name].controls)):
        record, scores, seen = records[name], task_of[name].compared[name], Counter[Any]()
        metrics = [metric for metric in task_of[name].metrics if metric in scores]
        systems.append(
            {
                "name": name,
                "label": marked(name, scores),
                "metrics": metrics,
                "is_shown": name in shown,
                **{key: record[key] for key in ("free_flow", "matched_by", "runs")},
            }
        )
        for row in record["rows"]:
            gold, choice = tuple(row["references"]), None if record["free_flow"] else row["choice"]
            id_ = row["id"] or without_id.setdefault(gold, f"no id ({len(without_id) + 1})")
            seen[key := (id_, record["free_flow"], choice, gold)] += 1
            own = parts.setdefault(id_, {})
            if not (part := own.get((key, seen[key]))):
                part = _part(choice, row["correct"], map(place, gold), record["free_flow"])
                own[key, seen[key]] = part
            part["outputs"][number] = [
                [round(row["scores"][m]) if m in row["scores"] else None for m in metrics],
                {
                    metric: [reason, *([place(text), why] for text, why in faults)]
                    for metric, (reason, *faults) in row["reasons"].items()
                },
                *([place(text), *match] for text, *match in row["texts"]),
            ]
    return {
        "systems": systems,
        "questions": [_question(id_, questions.get(id_), own) for id_, own in parts.items()],
        "texts": list(places),
    }


def _part(
    name: str | None, right: bool | None, gold: Iterable[int], free_flow: bool
) -> dict[str, Any]:
    return {"name": name, "right": right, "gold": list(gold), "outputs": {}, "free_flow": free_flow}


def _question(id_: str, asked: Asked | None, scored: Mapping[Any, Any]) -> dict[str, Any]:
    parts = list(scored.values())
    if asked:
        labels = list(asked.choices)
        unscored = [label for label in labels if all(part["name"] != label for part in parts)]
        parts += [_part(label, None, (), False) for label in unscored]
        parts.sort(key=lambda part: [*labels, part["name"]].index(part["name"]))
        for part in parts:
            if (label := part["name"]) in asked.choices:
                part["name"] = f"{label}. {asked.choices[label]}"
                part["right"] = label in asked.right_labels
    return {"id": id_, "text": asked.text if asked else "", "parts": parts}
