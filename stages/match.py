"""Clean the annotations and stem-match them to choices."""

from pathlib import Path

from ecqa.data.matching import count_dropped, free_flow_rows, match_tuples
from ecqa.data.tables import FREE_FLOW, QUESTIONS, TUPLES
from stages.counts import report_dropped
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    questions = QUESTIONS.read(folder / "questions.parquet")
    tuples = match_tuples(questions, params.data.protocol)
    TUPLES.write(tuples, folder / "tuples.parquet")
    FREE_FLOW.write(free_flow_rows(questions, params.data.protocol), folder / "free_flow.parquet")
    report_dropped(count_dropped(questions, tuples), folder, "match")


if __name__ == "__main__":
    run(main)
