"""What the report needs of a scored system, in plain values that can be stored.

The pipeline's scoring stages depend on this module, and on none that draws the page.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecqa.scoring.catalogue import DEFAULT_TAU
from ecqa.scoring.matching import f1, largest_matching
from ecqa.scoring.results import Result
from ecqa.scoring.rows import Row, RowScore
from ecqa.scoring.statistics import percent

_TAUS = [tenths / 10 for tenths in range(1, 10)]


def report_record(result: Result) -> dict[str, Any]:
    """`matched_by` is the metric whose pairs are shown, and whose τ is varied."""
    system = result.system
    matched_by = next((name for name in (*DEFAULT_TAU, "exact") if name in result.scores), None)
    by_row = zip(system.rows, *(result.row_scores[name] for name in result.scores), strict=True)
    record: dict[str, Any] = {
        "free_flow": system.free_flow,
        "matched_by": matched_by,
        "runs": max(len(row.runs) for row in system.rows),
        "rows": [
            _row(row, dict(zip(result.scores, scores, strict=True)), matched_by)
            for row, *scores in by_row
        ],
    }
    if matched_by in DEFAULT_TAU and not system.free_flow:
        tables = [t for score in result.row_scores[matched_by] if score for t in score.similarities]
        record["f1_by_tau"] = _TAUS, _f1_by_tau(tables)
    return record


def _row(row: Row, scores: Mapping[str, RowScore | None], matched_by: str | None) -> dict[str, Any]:
    """A text of the first run is [text], or [text, its reference's place, their similarity]."""
    score = scores.get(matched_by or "")
    pairs = (match for match in (score.matches[0] if score else ()) if isinstance(match, tuple))
    matched = {p: [row.references.index(r), round(value, 2)] for p, r, value in pairs}
    return {
        "id": row.id,
        "choice": row.choice,
        "correct": row.correct,
        "references": row.references,
        "texts": [[text, *matched.get(text, ())] for text in row.runs[0]],
        "scores": {name: percent(own.value) for name, own in scores.items() if own},
        "reasons": {name: _reasons(own) for name, own in scores.items() if own and own.reason},
    }


def _reasons(score: RowScore) -> list[Any]:
    """Why the row is low, and then [text, why] for each text of the first run that is at fault."""
    verdicts = (match for match in score.matches[0] if isinstance(match, tuple))
    return [score.reason, *([text, why] for text, why, _ in verdicts if why)]


def _f1_by_tau(tables: Sequence[NDArray[np.float64]]) -> list[float]:
    totals = np.zeros(len(_TAUS))
    for table in tables:
        for index, tau in enumerate(_TAUS if table.size else ()):
            if not (matched := len(largest_matching(table, tau))):
                break
            totals[index] += f1(matched, *table.shape)
    return [percent(total / len(tables)) for total in totals]
