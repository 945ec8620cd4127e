"""Make sure that every metric can run, before there is anything to score."""

from pathlib import Path

from ecqa.errors import InputError
from ecqa.scoring.metrics import Settings, load_metric
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    settings = Settings(sts_model=params.score.sts_model)
    for name in params.score.metrics:
        try:
            load_metric(name, settings)
            if name == "sts":
                from ecqa.scoring.sts import Sts

                Sts(settings.sts_model, params.precision).load()
        except InputError as error:
            parameter = "sts_model" if name == "sts" else "metrics"
            raise InputError(f"{folder.name}.score.{parameter}: {error}") from None
    # The content never changes, so that a passed check reruns nothing after it.
    (folder / "checks").mkdir(parents=True, exist_ok=True)
    (folder / "checks" / "metrics").write_text("passed\n")


if __name__ == "__main__":
    run(main)
