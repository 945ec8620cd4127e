"""The data behind the report's browser of questions. report.js shows it."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from ecqa.scoring.rows import Row, RowScore, System

# A system's scored rows, in plain values that can be stored.
Browsed = Mapping[str, Any]


def browsed_rows(system: System, metric: str, scores: Sequence[RowScore | None]) -> Browsed:
    """Each row has its id, its choice or "", its references, its score, and then its first run.

    A text of that is [text, the place of the reference that it matches, their similarity].
    """

    def browsed(row: Row, score: RowScore) -> list[Any]:
        pairs = (match for match in score.matches[0] if isinstance(match, tuple))
        matched = {p: [row.references.index(r), round(value, 2)] for p, r, value in pairs}
        texts = [[text, *matched.get(text, ())] for text in row.runs[0]]
        return [row.id, row.choice or "", row.references, round(100 * score.value), texts]

    rows = [browsed(row, score) for row, score in zip(system.rows, scores, strict=True) if score]
    return {"metric": metric, "freeFlow": system.free_flow, "rows": rows}


def browser_data(questions: pl.DataFrame, systems: Mapping[str, Browsed]) -> Mapping[str, Any]:
    """A text stands once, in `texts`, and elsewhere as its place there.

    A question's `gold` and a system's `outputs` are keyed by choice label, or by "" for the
    paragraph. An output is its score, and then its texts.
    """
    places: dict[str, int] = {}

    def place(text: str) -> int:
        return places.setdefault(text, len(places))

    entries = {
        row["id"]: {**row, "gold": {}, "outputs": {name: {} for name in systems}}
        for row in questions.select("id", "question", "labels", "choices", "answer").to_dicts()
    }
    for name, system in systems.items():
        for id_, key, references, score, texts in system["rows"]:
            entries[id_]["gold"][key] = list(map(place, references))
            output = ([place(text), *match] for text, *match in texts)
            entries[id_]["outputs"][name][key] = [score, *output]
    return {
        "systems": [
            {"name": name, "metric": system["metric"], "freeFlow": system["freeFlow"]}
            for name, system in systems.items()
        ],
        "questions": list(entries.values()),
        "texts": list(places),
    }
