"""Each row's scores and matched pairs, as JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ecqa.data.writing import write_whole
from ecqa.errors import InputError
from ecqa.scoring.results import Result
from ecqa.scoring.statistics import percent


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse before scoring, which can take minutes."""
    if path.suffix.lower() != ".jsonl" or not path.parent.is_dir():
        raise InputError(
            f"{path}: --rows needs a name that ends in .jsonl, in a folder that exists"
        )
    if path.exists() and any(path.resolve().is_relative_to(given.resolve()) for given in inputs):
        raise InputError(f"{path}: --rows would overwrite an input")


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
            "scores": {
                metric: score and {**asdict(score), "value": percent(score.value)}
                for metric, score in scores.items()
            },
        }
