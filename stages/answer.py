"""Answer the evaluated split's questions, from their text and choices alone."""

from pathlib import Path

from ecqa.answering.answerer import load_answerer
from ecqa.answering.answers import ANSWERERS
from ecqa.answering.lessons import asked_with
from ecqa.data.splits import in_split
from ecqa.data.tables import ANSWERS, QUESTIONS
from ecqa.models.device import find_device
from stages.answering import facts_for
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    questions, device = QUESTIONS.read(folder / "questions.parquet"), find_device(params.precision)
    rows = in_split(questions, params.eval.split).select("id", "labels", "question", "choices")
    answers = []
    for system in ANSWERERS:
        facts = facts_for(system, questions, folder)
        asked = [asked_with(question, choices, facts) for _, _, question, choices in rows.rows()]
        chosen = load_answerer(folder / "models" / system, device).answer(asked)
        answers += [
            {"system": system, "id": id_, "choice": labels[index]}
            for (id_, labels, _, _), index in zip(rows.rows(), chosen, strict=True)
        ]
    ANSWERS.write(ANSWERS.of(answers), folder / "answers.parquet")


if __name__ == "__main__":
    run(main)
