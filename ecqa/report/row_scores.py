"""Each row's scores and matched pairs, as JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ecqa.data.writing import write_whole
from ecqa.scoring.results import Result
from ecqa.scoring.rows import RowScore
from ecqa.scoring.statistics import percent


def write_row_scores(results: Iterable[Result], path: Path) -> None:
    lines = (json.dumps(record) + "\n" for result in results for record in _records(result))
    write_whole({path: "".join(lines)})


def _records(result: Result) -> Iterator[dict[str, Any]]:
    for index, row in enumerate(result.system.rows):
        scores = {metric: column[index] for metric, column in result.row_scores.items()}
        yield {
            "system": result.system.name,
            "id": row.id,
            "choice": row.choice,
            "correct": row.correct,
            "runs": row.runs,
            "references": row.references,
            "scores": {metric: score and _fields(score) for metric, score in scores.items()},
        }


def _fields(score: RowScore) -> dict[str, Any]:
    reason = {"reason": score.reason} if score.reason else {}
    return {"value": percent(score.value), **reason, "matches": score.matches}
