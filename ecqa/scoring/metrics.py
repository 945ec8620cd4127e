"""What a metric is, and how one is loaded by its name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol

from ecqa.errors import InputError
from ecqa.models.settings import Precision
from ecqa.scoring.catalogue import CATALOGUE, DEFAULT_TAU, METRICS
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


def _made(name: str, settings: Settings) -> Any:
    if not (entry := CATALOGUE.get(name)):
        raise InputError(f"there is no metric {name!r}; choose from {', '.join(METRICS)}")
    arguments = (getattr(settings, own) for own in entry.settings)
    return getattr(import_module(entry.module), entry.class_name)(*arguments)
