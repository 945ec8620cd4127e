"""Score the predictions among the stage's deps."""

from pathlib import Path
from typing import Any

import polars as pl

from ecqa.data.splits import in_split, some_questions
from ecqa.data.tables import FREE_FLOW, TUPLES
from ecqa.report.metrics_file import metrics_of
from ecqa.report.record import report_record
from ecqa.scoring.metrics import Metric, Settings, load_metric
from ecqa.scoring.results import evaluate
from ecqa.scoring.stored import stored_system
from stages.metrics import metrics_for
from stages.paragraphs import usable
from stages.publishing import publish, stand_in
from stages.stage import Stage


def main(stage: Stage, name: str) -> None:
    """`name` is a system's; or `controls`, for the minor ones, which get a part of the split."""
    params, metrics, records = stage.params, _metrics(stage, name), {}
    tuples = TUPLES.read(stage.folder / "tuples.parquet")
    tuples = in_split(tuples, params.eval.split, params.eval.questions)
    if name == "controls":
        tuples = some_questions(tuples, params.controls.questions)
    for path in _predictions(stage):
        gold = tuples
        if "explanation" in pl.read_parquet(path, n_rows=0, glob=False).columns:
            paragraphs = FREE_FLOW.read(stage.folder / "free_flow.parquet")
            gold = paragraphs.join(tuples, on=["split", "id"], how="semi", maintain_order="left")
            if usable(paragraphs, path.stem).is_empty() or not any(gold["reference"]):
                gold = gold.clear()
        record: dict[str, Any] = {"scores": {}}
        if len(gold):
            result = evaluate(stored_system(path, gold, tuples, params.data.protocol), metrics)
            record["scores"] = metrics_of(result.summary()) | stand_in(stage, path.stem)
            record |= {} if name == "controls" else report_record(result)
        records[path.stem] = record
    publish(stage, records)


def _metrics(stage: Stage, name: str) -> dict[str, Metric]:
    if not name.startswith("gold-"):
        return metrics_for(stage)
    # The gold corpus holds the references themselves, so no similarity is needed.
    names = "exact", *(metric for metric in stage.params.score.metrics if metric == "novel")
    return {metric: load_metric(metric, Settings()) for metric in names}


def _predictions(stage: Stage) -> list[Path]:
    deps = map(Path, stage.planned.deps)
    files = (file for dep in deps for file in (sorted(dep.iterdir()) if dep.is_dir() else [dep]))
    return [file for file in files if file.parent.name in ("predictions", "controls")]
