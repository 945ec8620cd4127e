"""The metrics by name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from ecqa.errors import InputError
from ecqa.scoring.matched import Matched
from ecqa.scoring.rows import RowScore, System
from ecqa.scoring.similarity import Exact, Similarity

PAPER_TAU = {"sts": 0.6, "spice": 0.4, "cider": 0.3, "meteor": 0.3, "rouge": 0.3}
METRICS = ("exact", *PAPER_TAU, "novel")
STS_MODEL = "cross-encoder/stsb-roberta-base"


@dataclass(frozen=True)
class Settings:
    tau: Mapping[str, float] = field(default_factory=dict)
    sts_model: str = STS_MODEL
    precision: Literal["auto", "fp32"] = "auto"


class Metric(Protocol):
    def signature(self, system: System) -> str: ...

    def score(self, system: System) -> Sequence[RowScore | None]:
        """One score for each row; None where the references leave the metric undefined."""


def check_have_tau(names: Iterable[str]) -> None:
    for name in names:
        if name not in PAPER_TAU:
            raise InputError(f"only {', '.join(PAPER_TAU)} have a τ, not {name!r}")


def load_metric(name: str, settings: Settings) -> Metric:
    """Fails at once if the metric cannot run here."""
    if name == "novel":
        from ecqa.scoring.novel import Novel

        return Novel()
    return Matched(load_similarity(name, settings), {**PAPER_TAU, **settings.tau}.get(name, 1.0))


def load_similarity(name: str, settings: Settings) -> Similarity:
    # Imported on demand, as torch alone takes seconds.
    match name:
        case "exact":
            return Exact()
        case "rouge":
            from ecqa.scoring.rouge import Rouge

            return Rouge()
        case "cider":
            from ecqa.scoring.cider import Cider

            return Cider()
        case "meteor":
            from ecqa.scoring.meteor import Meteor

            return Meteor()
        case "spice":
            from ecqa.scoring.spice import Spice

            return Spice()
        case "sts":
            from ecqa.scoring.sts import Sts

            return Sts(settings.sts_model, settings.precision)
    raise InputError(f"there is no metric {name!r}; choose from {', '.join(METRICS)}")
