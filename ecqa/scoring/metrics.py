"""What a metric is, and how one is loaded by its name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from numbers import Real
from typing import Any, Protocol

from ecqa.errors import InputError
from ecqa.models.settings import Precision
from ecqa.scoring.catalogue import CATALOGUE, DEFAULT_TAU, Entry
from ecqa.scoring.matched import Matched
from ecqa.scoring.rows import RowScore, System
from ecqa.scoring.similarity import Similarity

STS_MODEL = "cross-encoder/stsb-roberta-base"


@dataclass(frozen=True)
class Settings:
    tau: Mapping[str, float] = field(default_factory=dict)
    sts_model: str = STS_MODEL
    precision: Precision = "auto"


class Metric(Protocol):
    def signature(self, system: System) -> str: ...

    def score(self, system: System) -> Sequence[RowScore | None]:
        """One score for each row; None where the references leave the metric undefined."""


def names_of(metrics: Iterable[str]) -> list[str]:
    """One name or several, in any letter case."""
    given = [metrics] if isinstance(metrics, str) else metrics
    names = list(dict.fromkeys(str(name).strip().lower() for name in given))
    for name in names:
        _entry(name)
    return names


def checked_tau(tau: Mapping[str, float]) -> dict[str, float]:
    if not isinstance(tau, Mapping):
        raise InputError('`tau` maps metrics to thresholds, as in {"sts": 0.5}')
    check_have_tau(name.lower() for name in tau)
    for name, value in tau.items():
        if not (isinstance(value, Real) and 0 < float(value) <= 1):
            raise InputError(f"τ for {name} must be above 0 and at most 1, not {value!r}")
    return {name.lower(): float(value) for name, value in tau.items()}


def check_have_tau(names: Iterable[str]) -> None:
    for name in names:
        if name not in DEFAULT_TAU:
            raise InputError(f"only {', '.join(DEFAULT_TAU)} have a τ, not {name!r}")


def load_metric(name: str, settings: Settings) -> Metric:
    """Fails at once if the metric cannot run here."""
    made, tau = _made(name, settings), CATALOGUE[name].tau
    metric: Metric = made if tau is None else Matched(made, settings.tau.get(name, tau))
    return metric


def load_similarity(name: str, settings: Settings) -> Similarity:
    similarity: Similarity = _made(name, settings)
    return similarity


def _entry(name: str) -> Entry:
    if name not in CATALOGUE:
        raise InputError(f"there is no metric {name!r}; choose from {', '.join(CATALOGUE)}")
    return CATALOGUE[name]


def _made(name: str, settings: Settings) -> Any:
    entry = _entry(name)
    arguments = (getattr(settings, own) for own in entry.settings)
    return getattr(import_module(entry.module), entry.class_name)(*arguments)
