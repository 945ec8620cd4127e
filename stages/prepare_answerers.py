"""Write what each answerer learns from, and the facts that one of them may consult."""

import polars as pl

from ecqa.answering.answers import PLAIN, TAUGHT, WITH_FACTS
from ecqa.answering.examples import Lesson, write_lessons
from ecqa.answering.facts import Facts
from ecqa.answering.lessons import explanation_lessons, question_lessons
from ecqa.data.corpora import properties_of
from ecqa.data.splits import in_split
from ecqa.data.subsets import disjoint
from ecqa.data.tables import CORPUS, QUESTIONS
from ecqa.progress import notify
from stages.stage import Stage


def main(stage: Stage) -> None:
    questions = disjoint(QUESTIONS.read(stage.folder / "questions.parquet"))
    omcs = CORPUS.read(stage.folder / "facts.parquet")["text"]
    texts = sorted({*properties_of(questions, ["train"], "corrected"), *omcs})

    def lessons(facts: Facts | None) -> dict[str, list[Lesson]]:
        return {s: question_lessons(in_split(questions, s), facts) for s in ("train", "val")}

    if not (first := explanation_lessons(in_split(questions, "train"))):
        notify(f"{TAUGHT} trains on the questions alone: no property affirms anything of a choice")
    plain, folder = lessons(None), stage.folder / "examples" / "answerers"
    parts = {PLAIN: plain, TAUGHT: {**plain, "first": first}, WITH_FACTS: lessons(Facts(texts))}
    for system, own in parts.items():
        write_lessons(own, folder / f"{system}.parquet")
    CORPUS.write(pl.DataFrame({"text": texts}), folder / "facts.parquet")
