"""Intervals and paired tests. Both resample whole questions, as a question's rows go together."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_BOOTSTRAP_SAMPLES = 1_000
_PERMUTATIONS = 10_000

# A question, and the score of one of its rows.
Observation = tuple[str, float]


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% percentile bootstrap interval, in percent."""

    value: float
    low: float
    high: float
    rows: int


def estimate(observations: Iterable[Observation]) -> Estimate | None:
    totals, counts = _by_question(observations)
    if not len(totals):
        return None
    draws = resamples(len(totals))
    low, high = np.quantile([totals[d].sum() / counts[d].sum() for d in draws], [0.025, 0.975])
    value = totals.sum() / counts.sum()
    return Estimate(percent(value), percent(low), percent(high), int(counts.sum()))


def resamples(questions: int) -> Iterator[NDArray[np.int64]]:
    """The numbers of the questions in each bootstrap sample."""
    chance = np.random.default_rng(0)
    return (chance.integers(questions, size=questions) for _ in range(_BOOTSTRAP_SAMPLES))


def paired_p_value(differences: Iterable[Observation]) -> float:
    """Two-sided: how often swapping the systems on random questions gives as large a gap."""
    totals, _ = _by_question(differences)
    chance, observed, as_large = np.random.default_rng(0), abs(totals.sum()), 0
    for _ in range(_PERMUTATIONS // 100):
        signs = 2 * chance.integers(2, size=(100, len(totals)), dtype=np.int8) - 1
        as_large += int((abs(signs @ totals) >= observed - 1e-9).sum())
    return (as_large + 1) / (_PERMUTATIONS + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction, in the order given."""
    corrected, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values).tolist()):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(1.0, highest)
    return corrected


def percent(share: float) -> float:
    return round(100 * float(share), 2)


def _by_question(
    observations: Iterable[Observation],
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    scores: dict[str, list[float]] = {}
    for question, score in sorted(observations):
        scores.setdefault(question, []).append(score)
    totals = np.array([sum(group) for group in scores.values()], np.float64)
    return totals, np.array([len(group) for group in scores.values()], np.int64)
