"""The data behind the report's browser of questions. report.js shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from ecqa.scoring.rows import Row, RowScore, System


@dataclass(frozen=True)
class Scored:
    system: System
    metric: str
    rows: Sequence[RowScore | None]


def browser_data(questions: pl.DataFrame, systems: Sequence[Scored]) -> Mapping[str, Any]:
    """A text stands once, in `texts`, and elsewhere as its place there.

    A question's `gold` and a system's `outputs` are keyed by choice label, or by "" for the
    paragraph. An output is its score, then [text, the gold that it matches, their similarity] for
    each text of its first run.
    """
    places: dict[str, int] = {}

    def place(text: str) -> int:
        return places.setdefault(text, len(places))

    def output(row: Row, score: RowScore) -> list[Any]:
        pairs = (match for match in score.matches[0] if isinstance(match, tuple))
        matched = {p: [row.references.index(r), round(value, 2)] for p, r, value in pairs}
        texts = ([place(text), *matched.get(text, ())] for text in row.runs[0])
        return [round(100 * score.value), *texts]

    entries = {
        row["id"]: {**row, "gold": {}, "outputs": {scored.system.name: {} for scored in systems}}
        for row in questions.select("id", "question", "labels", "choices", "answer").to_dicts()
    }
    for scored in systems:
        for row, score in zip(scored.system.rows, scored.rows, strict=True):
            if score:
                entry, key = entries[row.id], row.choice or ""
                entry["gold"][key] = list(map(place, row.references))
                entry["outputs"][scored.system.name][key] = output(row, score)
    return {
        "systems": [
            {"name": s.system.name, "metric": s.metric, "freeFlow": s.system.free_flow}
            for s in systems
        ],
        "questions": list(entries.values()),
        "texts": list(places),
    }
