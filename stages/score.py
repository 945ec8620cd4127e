"""Score one system on the evaluated split."""

import json
from dataclasses import replace
from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import FREE_FLOW, TUPLES
from ecqa.report.metrics_file import metrics_of
from ecqa.scoring.files import gold_entries, read_entries, with_labels
from ecqa.scoring.joining import joined_rows
from ecqa.scoring.metrics import Settings, load_metric
from ecqa.scoring.results import evaluate
from ecqa.scoring.rows import questions_of
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path, name: str, scope: str = "all") -> None:
    """A `scope` of "part" scores `controls.questions` of the split's questions."""
    split, limit = params.eval.split, params.controls.questions if scope == "part" else None
    tuples = in_split(TUPLES.read(folder / "tuples.parquet"), split, limit)
    questions = questions_of(tuples)
    predictions = read_entries(folder / "predictions" / f"{name}.parquet")
    if limit:
        predictions = replace(predictions, rows=[r for r in predictions.rows if r.id in questions])
    gold = tuples
    if predictions.free_flow:
        gold = in_split(FREE_FLOW.read(folder / "free_flow.parquet"), split, limit)
    system = joined_rows(
        name,
        with_labels(predictions, questions, spread=True),
        gold_entries(gold, f"the {split} split"),
        questions,
        params.data.protocol,
    )

    names: list[str] = list(params.score.metrics)
    if name.startswith("gold-"):
        # The gold corpus holds the references themselves, so no similarity is needed.
        names = ["exact", *(metric for metric in names if metric == "novel")]
    settings = Settings(params.score.tau.model_dump(), params.score.sts_model, params.precision)
    result = evaluate(system, {metric: load_metric(metric, settings) for metric in names})
    (folder / "scores").mkdir(exist_ok=True)
    (folder / "scores" / f"{name}.json").write_text(
        json.dumps(metrics_of(result.summary()), indent=2) + "\n"
    )


if __name__ == "__main__":
    run(main)
