"""Write down all that a system is told of the evaluated questions."""

from ecqa.data.splits import in_split
from ecqa.data.tables import ASKED, QUESTIONS
from stages.stage import Stage


def main(stage: Stage) -> None:
    questions, wanted = QUESTIONS.read(stage.folder / "questions.parquet"), stage.params.eval
    asked = ASKED.taken_from(in_split(questions, wanted.split, wanted.questions))
    ASKED.write(asked, stage.folder / "asked.parquet")
