"""Make sure that every metric can run, before there is anything to score."""

from ecqa.scoring.accept.reader import Reader
from ecqa.scoring.sts import Sts
from stages.blaming import blaming
from stages.metrics import metric_of
from stages.stage import Stage


def main(stage: Stage) -> None:
    score = stage.params.score
    for name in score.metrics:
        with blaming(stage, f"score.{'sts_model' if name == 'sts' else 'metrics'}"):
            metric_of(score, name)
            if name == "sts":
                Sts(score.sts_model, score.precision).load()
            elif name == "accept":
                Reader(score.precision).load()
