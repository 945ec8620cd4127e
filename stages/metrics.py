"""A profile's metrics, loaded once for all the stages that share a process."""

from functools import cache

from ecqa.models.settings import Precision
from ecqa.scoring.metrics import Metric, Settings, load_metric
from stages.params import Score
from stages.stage import Stage


def metrics_for(stage: Stage) -> dict[str, Metric]:
    return {name: metric_of(stage.params.score, name) for name in stage.params.score.metrics}


def metric_of(score: Score, name: str) -> Metric:
    return _loaded(name, tuple(score.tau.items()), score.sts_model, score.precision)


@cache
def _loaded(
    name: str, tau: tuple[tuple[str, float], ...], sts_model: str, precision: Precision
) -> Metric:
    return load_metric(name, Settings(dict(tau), sts_model, precision))
