"""Join CommonsenseQA with ECQA and split it, and read the facts."""

from pathlib import Path

from ecqa.data.facts import read_facts
from ecqa.data.questions import read_questions
from ecqa.data.tables import CORPUS, QUESTIONS
from ecqa.progress import notify
from stages.counts import report_dropped
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    raw, protocol = folder / "raw", params.data.protocol
    questions, dropped_questions = read_questions(raw, protocol, params.data.split_seed)
    facts, dropped_facts = read_facts(raw, protocol)
    if facts.is_empty():
        notify("The source has no fact corpus, so the silver corpus holds properties alone")
    QUESTIONS.write(questions, folder / "questions.parquet")
    CORPUS.write(facts, folder / "facts.parquet")
    report_dropped(dropped_questions | dropped_facts, folder, "ingest")


if __name__ == "__main__":
    run(main)
