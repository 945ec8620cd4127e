"""Clean the annotations and stem-match them to choices."""

from ecqa.data.matching import count_dropped, free_flow_rows, match_tuples
from ecqa.data.tables import FREE_FLOW, QUESTIONS, TUPLES
from stages.records import report_dropped
from stages.stage import Stage


def main(stage: Stage) -> None:
    folder, protocol = stage.folder, stage.params.data.protocol
    questions = QUESTIONS.read(folder / "questions.parquet")
    tuples = match_tuples(questions, protocol)
    TUPLES.write(tuples, folder / "tuples.parquet")
    FREE_FLOW.write(free_flow_rows(questions, protocol), folder / "free_flow.parquet")
    report_dropped(count_dropped(questions, tuples), folder, "match")
