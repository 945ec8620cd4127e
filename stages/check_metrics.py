"""Make sure that every metric can run, before there is anything to score."""

from pathlib import Path

from ecqa.scoring.metrics import Settings, load_metric
from stages.checking import blaming, record_pass
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    settings = Settings(sts_model=params.score.sts_model)
    for name in params.score.metrics:
        with blaming(f"{folder.name}.score.{'sts_model' if name == 'sts' else 'metrics'}"):
            load_metric(name, settings)
            if name == "sts":
                from ecqa.scoring.sts import Sts

                Sts(settings.sts_model, params.precision).load()
    record_pass(folder, "metrics")


if __name__ == "__main__":
    run(main)
