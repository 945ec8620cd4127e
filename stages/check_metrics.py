"""Make sure that every metric can run, before there is anything to score."""

from ecqa.scoring.accept.reader import Reader
from ecqa.scoring.metrics import Settings, load_metric
from ecqa.scoring.sts import Sts
from stages.blaming import blaming
from stages.stage import Stage


def main(stage: Stage) -> None:
    score = stage.params.score
    # Without τ, so that a new one loads no model.
    settings = Settings(sts_model=score.sts_model, precision=score.precision)
    for name in score.metrics:
        with blaming(stage, f"score.{'sts_model' if name == 'sts' else 'metrics'}"):
            load_metric(name, settings)
            if name == "sts":
                Sts(settings.sts_model, settings.precision).load()
            elif name == "accept":
                Reader(settings.precision).load()
