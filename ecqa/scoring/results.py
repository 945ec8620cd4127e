"""A system's scores: means with intervals, and paired tests against another system."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from statistics import fmean
from typing import Any

from ecqa.scoring.catalogue import IN_JAVA
from ecqa.scoring.desiderata import desiderata
from ecqa.scoring.lanes import side_by_side
from ecqa.scoring.metrics import Metric
from ecqa.scoring.rows import RowScore, System
from ecqa.scoring.statistics import Estimate, estimate, holm, paired_p_value, percent


@dataclass(frozen=True)
class Comparison:
    """Against the first system, on the rows that both predicted, with the same references."""

    difference: float
    p_value: float
    rows: int
    # The p-value, corrected for all the tests that were made with it.
    p_holm: float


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
    jobs = {name: partial(metric.score, system) for name, metric in metrics.items()}
    # The jars leave a core idle for much of their time.
    row_scores = side_by_side(jobs, apart=IN_JAVA)
    left_out = f"|left-out:{system.references_left_out}" if system.references_left_out else ""
    scores = {}
    for name, metric in metrics.items():
        scored = [(r, s) for r, s in zip(system.rows, row_scores[name], strict=True) if s]
        if overall := estimate((row.cluster, score.value) for row, score in scored):
            # An answer belongs to the whole question, and to neither kind of choice.
            of_texts = [(row, score.value) for row, score in scored if score.given is None]
            scores[name] = Score(
                **asdict(overall),
                signature=f"{metric.signature(system)}|rows:{overall.rows}{left_out}",
                right=estimate((r.cluster, value) for r, value in of_texts if r.correct),
                wrong=estimate((r.cluster, value) for r, value in of_texts if r.correct is False),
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
            paired = Comparison(mean, p_value, len(differences), p_value)
            scores[metric] = replace(scores[metric], paired=paired)
    return replace(result, scores=scores)


def against_the_first(results: Sequence[Result]) -> list[Result]:
    """Each later result with its paired tests, corrected for the number of them all."""
    first, *others = results
    others = [compared(result, first) for result in others]
    tests = [s.paired for result in others for s in result.scores.values() if s.paired]
    corrected = iter(holm([test.p_value for test in tests]))

    def with_holm(score: Score) -> Score:
        paired = score.paired and replace(score.paired, p_holm=round(next(corrected), 4))
        return replace(score, paired=paired)

    scores = ({name: with_holm(s) for name, s in result.scores.items()} for result in others)
    return [
        first,
        *(replace(result, scores=own) for result, own in zip(others, scores, strict=True)),
    ]


def _by_key(result: Result, metric: str) -> dict[tuple[Any, ...], float]:
    """Scores by question, choice and references. A repeated key cannot be paired."""
    keys = [(row.cluster, row.choice, row.references) for row in result.system.rows]
    counts = Counter(keys)
    scored = zip(keys, result.system.rows, result.row_scores[metric], strict=True)
    return {
        key: score.value
        for key, row, score in scored
        if score and counts[key] == 1 and (row.predicted if score.given is None else score.given)
    }
