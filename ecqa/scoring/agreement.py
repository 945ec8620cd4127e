"""How well each metric agrees with graded ratings, and how well one more rater would."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecqa.errors import InputError
from ecqa.progress import notify
from ecqa.scoring.metrics import Metric
from ecqa.scoring.ratings import Rated
from ecqa.scoring.rows import RowScore
from ecqa.scoring.statistics import percent, resamples

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Correlation:
    """From -1 to 1, with its 95% percentile bootstrap interval."""

    value: float
    low: float
    high: float
    rows: int


@dataclass(frozen=True)
class MetricAgreement(Correlation):
    """Spearman's correlation with the raters' mean."""

    signature: str
    # For a metric that matches properties: the same for each one's best similarity.
    without_tau: Correlation | None


@dataclass(frozen=True)
class Agreement:
    explanations: int
    questions: int
    # What one more rater would get. None unless some explanations have several ratings.
    rater: Correlation | None
    metrics: Mapping[str, MetricAgreement]
    # By system: its mean `rating`, and its score by each metric.
    systems: Mapping[str, Mapping[str, float]]

    def summary(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda fields: {k: v for k, v in fields if v is not None})


def agreement(rated: Rated, metrics: Mapping[str, Metric]) -> Agreement:
    system, means = rated.explanations, np.array([fmean(own) for own in rated.ratings])
    questions = np.array([row.cluster for row in system.rows])
    if len(set(means)) < 2:
        raise InputError(f"{system.name}: every explanation has the same rating")

    def correlation(scores: Numbers) -> Correlation | None:
        scored = ~np.isnan(scores)
        both = np.array([scores[scored], means[scored]])
        return _with_interval(lambda rows: _spearman(both[:, rows]), questions[scored])

    found, values = {}, {}
    for name, metric in metrics.items():
        scores = metric.score(system)
        values[name] = np.array([score.value if score else np.nan for score in scores])
        if not (overall := correlation(values[name])):
            notify(f"{system.name}: `{name}` has no correlation, as it tells no two rows apart")
            continue
        plain = None if system.free_flow else correlation(np.array(list(map(_plain, scores))))
        found[name] = MetricAgreement(
            **asdict(overall), signature=metric.signature(system), without_tau=plain
        )
    rater = _one_more_rater(rated.ratings, questions)
    systems = _by_writer(rated.writers, means, values)
    return Agreement(len(means), len(set(questions)), rater, found, systems)


def _plain(score: RowScore | None) -> float:
    if not (score and score.similarities):
        return math.nan
    [table] = score.similarities
    return float(table.max(1).mean()) if table.size else 0.0


def _spearman(both: Numbers) -> float:
    if not (both.size and np.ptp(both, axis=1).all()):
        return math.nan
    # It takes a second to import, which scoring does not need.
    from scipy.stats import rankdata

    return float(np.corrcoef(rankdata(both, axis=1))[0, 1])


def _one_more_rater(
    ratings: Sequence[Sequence[float]], questions: NDArray[np.str_]
) -> Correlation | None:
    """If two raters correlate by Krippendorff's alpha, one does so with the mean of k others by
    alpha / √(alpha + (1 - alpha) / k)."""
    several = [own for own in ratings if len(own) > 1]
    moments = np.array([(len(r), np.mean(r), np.var(r, ddof=1)) for r in several])
    inverse_count = fmean(1 / len(own) for own in ratings)

    def correlation(rows: NDArray[np.int64]) -> float:
        counts, means, variances = moments[rows].T
        between = counts @ (means - np.average(means, weights=counts)) ** 2
        if not (total := ((counts - 1) @ variances + between) / (counts.sum() - 1)):
            return math.nan
        alpha = max(0.0, 1 - np.average(variances, weights=counts) / total)
        return float(alpha / math.sqrt(alpha + (1 - alpha) * inverse_count))

    return _with_interval(correlation, questions[[len(own) > 1 for own in ratings]])


def _with_interval(
    statistic: Callable[[NDArray[np.int64]], float], questions: NDArray[np.str_]
) -> Correlation | None:
    """`statistic` takes the numbers of some rows, and gives NaN where it is undefined."""
    if len(questions) < 2 or math.isnan(value := statistic(np.arange(len(questions)))):
        return None
    order = np.argsort(questions, kind="stable")
    groups = np.split(order, np.unique(questions[order], return_index=True)[1][1:])
    drawn = (np.concatenate([groups[q] for q in draw]) for draw in resamples(len(groups)))
    low, high = np.nanquantile(list(map(statistic, drawn)), [0.025, 0.975]).tolist()
    return Correlation(round(value, 3), round(low, 3), round(high, 3), len(questions))


def _by_writer(
    writers: Sequence[str], means: Numbers, values: Mapping[str, Numbers]
) -> dict[str, dict[str, float]]:
    """The best rated first."""
    found = {}
    for writer in sorted(set(writers) - {""}):
        own = np.array([name == writer for name in writers])
        defined = {name: v[own] for name, v in values.items() if not np.isnan(v[own]).all()}
        scores = {name: percent(np.nanmean(v)) for name, v in defined.items()}
        found[writer] = {"rating": round(float(means[own].mean()), 3), **scores}
    return dict(sorted(found.items(), key=lambda item: -item[1]["rating"]))
