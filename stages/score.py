"""Score one system on the evaluated split."""

import json
from pathlib import Path

from ecqa.report.metrics_file import metrics_of
from ecqa.scoring.metrics import load_metric
from ecqa.scoring.results import evaluate
from stages.params import Profile
from stages.run import run
from stages.scoring import read_system, settings_of


def main(params: Profile, folder: Path, name: str, scope: str = "all") -> None:
    """A `scope` of "part" scores `controls.questions` of the split's questions."""
    names: list[str] = list(params.score.metrics)
    if name.startswith("gold-"):
        # The gold corpus holds the references themselves, so no similarity is needed.
        names = ["exact", *(metric for metric in names if metric == "novel")]
    limit, scores = params.controls.questions if scope == "part" else None, {}
    if system := read_system(params, folder, name, limit):
        metrics = {metric: load_metric(metric, settings_of(params)) for metric in names}
        scores = metrics_of(evaluate(system, metrics).summary())
    (folder / "scores").mkdir(exist_ok=True)
    (folder / "scores" / f"{name}.json").write_text(json.dumps(scores, indent=2) + "\n")


if __name__ == "__main__":
    run(main)
