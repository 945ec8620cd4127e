"""A system's scores: means with intervals, and paired tests against another system."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import Any

from ecqa.scoring.desiderata import desiderata
from ecqa.scoring.metrics import Metric
from ecqa.scoring.rows import RowScore, System
from ecqa.scoring.statistics import Estimate, estimate, paired_p_value, percent


@dataclass(frozen=True)
class Comparison:
    """Against the first system, on the rows that both have, with the same references."""

    difference: float
    p_value: float
    rows: int


@dataclass(frozen=True)
class Score(Estimate):
    signature: str
    right: Estimate | None
    wrong: Estimate | None
    paired: Comparison | None = None


@dataclass(frozen=True)
class Result:
    system: System
    scores: Mapping[str, Score]
    desiderata: Mapping[str, float]
    row_scores: Mapping[str, Sequence[RowScore | None]]

    def summary(self) -> dict[str, Any]:
        return {
            "name": self.system.name,
            "rows": len(self.system.rows),
            "missing": self.system.missing,
            "left_out": dict(self.system.left_out),
            "scores": {
                metric: {key: value for key, value in asdict(score).items() if value is not None}
                for metric, score in self.scores.items()
            },
            "desiderata": dict(self.desiderata),
        }


def evaluate(system: System, metrics: Mapping[str, Metric]) -> Result:
    """A metric that is undefined on every row is absent from the scores."""
    row_scores = {name: metric.score(system) for name, metric in metrics.items()}
    scores = {}
    for name, metric in metrics.items():
        scored = [(r, s.value) for r, s in zip(system.rows, row_scores[name], strict=True) if s]
        if overall := estimate((row.cluster, value) for row, value in scored):
            scores[name] = Score(
                **asdict(overall),
                signature=metric.signature(system),
                right=estimate((r.cluster, value) for r, value in scored if r.correct),
                wrong=estimate((r.cluster, value) for r, value in scored if r.correct is False),
            )
    return Result(system, scores, desiderata(system), row_scores)


def compared(result: Result, baseline: Result) -> Result:
    """The result with a paired test for each metric, where the two systems share any rows."""
    scores = dict(result.scores)
    for metric in scores.keys() & baseline.scores.keys():
        ours, theirs = _by_key(result, metric), _by_key(baseline, metric)
        differences = [(key[0], ours[key] - theirs[key]) for key in ours.keys() & theirs.keys()]
        if differences:
            mean = percent(fmean(difference for _, difference in differences))
            p_value = round(paired_p_value(differences), 4)
            paired = Comparison(mean, p_value, len(differences))
            scores[metric] = replace(scores[metric], paired=paired)
    return replace(result, scores=scores)


def _by_key(result: Result, metric: str) -> dict[tuple[Any, ...], float]:
    """Scores by question, choice and references. A repeated key cannot be paired."""
    keys = [(row.cluster, row.choice, row.references) for row in result.system.rows]
    counts = Counter(keys)
    scored = zip(keys, result.row_scores[metric], strict=True)
    return {key: score.value for key, score in scored if score and counts[key] == 1}
