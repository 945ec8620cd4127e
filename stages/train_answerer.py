"""Train a model to answer, in one of three ways that all take the same number of steps."""

from pathlib import Path

from ecqa.answering.answerer import load_answerer, train_answerer
from ecqa.answering.answers import TAUGHT
from ecqa.answering.lessons import explanation_lessons, question_lessons
from ecqa.data.splits import in_split
from ecqa.data.tables import QUESTIONS
from ecqa.models import processes
from ecqa.models.device import find_device
from ecqa.models.hub import revision
from ecqa.progress import notify
from stages.answering import facts_for
from stages.launching import run_shared
from stages.params import Profile
from stages.resuming import resumable, schedule_of, write_curves


def main(params: Profile, folder: Path, system: str) -> None:
    questions, model = QUESTIONS.read(folder / "questions.parquet"), params.answerer.model
    facts, train_questions = facts_for(system, questions, folder), in_split(questions, "train")
    first = train = question_lessons(train_questions, facts)
    if system == TAUGHT and not (first := explanation_lessons(train_questions)):
        notify(f"{system} trains on the questions alone: no property affirms anything of a choice")
    val = question_lessons(in_split(questions, "val"), facts)

    device = find_device(params.precision)
    answerer = load_answerer(model, device, params.seed)
    job = first or train, train, val, schedule_of(params.answerer), params.seed
    with resumable(folder, system, revision(model), device, job) as checkpoint:
        history = train_answerer(answerer, *job, checkpoint)
        processes.disband()
        answerer.save(folder / "models" / system)
        write_curves(history, folder, system)


if __name__ == "__main__":
    run_shared(main)
