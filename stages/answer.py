"""Answer the evaluated questions, from their text and choices alone."""

from ecqa.answering.answerer import load_answerer
from ecqa.answering.answers import ANSWERERS, WITH_FACTS
from ecqa.answering.facts import Facts
from ecqa.answering.lessons import asked_with
from ecqa.data.tables import ANSWERS, ASKED, CORPUS
from ecqa.models.device import find_device
from stages.stage import Stage


def main(stage: Stage) -> None:
    folder, device = stage.folder, find_device(stage.params.precision)
    rows = ASKED.read(folder / "asked.parquet").select("id", "labels", "question", "choices").rows()
    facts = Facts(CORPUS.read(folder / "examples" / "answerers" / "facts.parquet")["text"])
    answers = []
    for system in ANSWERERS:
        consulted = facts if system == WITH_FACTS else None
        asked = [asked_with(question, choices, consulted) for _, _, question, choices in rows]
        chosen = load_answerer(folder / "models" / system, device).answer(asked)
        answers += [
            {"system": system, "id": id_, "choice": labels[index]}
            for (id_, labels, _, _), index in zip(rows, chosen, strict=True)
        ]
    ANSWERS.write(ANSWERS.of(answers), folder / "answers.parquet")
