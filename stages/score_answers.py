"""Give each answerer's accuracy, and test it against the one that had no explanations."""

import json
from pathlib import Path

from ecqa.answering.answers import ANSWERERS, PLAIN
from ecqa.data.splits import in_split
from ecqa.data.tables import ANSWERS, TUPLES
from ecqa.scoring.statistics import estimate, paired_p_value
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    tuples = in_split(TUPLES.read(folder / "tuples.parquet"), params.eval.split)
    marked = ANSWERS.read(folder / "answers.parquet").join(tuples, on=["id", "choice"])
    right = {s: dict(marked.filter(system=s).select("id", "correct").rows()) for s in ANSWERERS}
    (folder / "scores").mkdir(exist_ok=True)
    for system, own in right.items():
        accuracy = estimate(own.items())
        assert accuracy is not None, "every split has questions"
        scores = {
            "accuracy": accuracy.value,
            "rows": accuracy.rows,
            "low": {"accuracy": accuracy.low},
            "high": {"accuracy": accuracy.high},
        }
        if system != PLAIN:
            gaps = ((id_, own[id_] - right[PLAIN][id_]) for id_ in own)
            scores["p_against_plain"] = round(paired_p_value(gaps), 4)
        (folder / "scores" / f"{system}.json").write_text(json.dumps(scores, indent=2) + "\n")


if __name__ == "__main__":
    run(main)
