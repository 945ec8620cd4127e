"""Give each answerer's accuracy, and test it against the one that had no explanations."""

from ecqa.answering.answers import ANSWERERS, PLAIN
from ecqa.data.splits import in_split
from ecqa.data.tables import ANSWERS, TUPLES
from ecqa.report.metrics_file import metrics_of
from ecqa.scoring.statistics import estimate, paired_p_value
from stages.publishing import publish, stand_in
from stages.stage import Stage


def main(stage: Stage) -> None:
    tuples = in_split(TUPLES.read(stage.folder / "tuples.parquet"), stage.params.eval.split)
    marked = ANSWERS.read(stage.folder / "answers.parquet").join(tuples, on=["id", "choice"])
    right = {s: dict(marked.filter(system=s).select("id", "correct").rows()) for s in ANSWERERS}
    records = {}
    for system, own in right.items():
        accuracy = estimate(own.items())
        assert accuracy is not None, "every split has questions"
        scores = metrics_of({"rows": accuracy.rows, "scores": {"accuracy": vars(accuracy)}})
        if system != PLAIN:
            gaps = ((id_, own[id_] - right[PLAIN][id_]) for id_ in own)
            scores["p_against_plain"] = round(paired_p_value(gaps), 4)
        records[system] = {"scores": scores | stand_in(stage, system)}
    publish(stage, records)
