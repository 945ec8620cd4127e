"""Describe the data set. No system reads this."""

from ecqa.analysis.information import information
from ecqa.analysis.overlaps import overlaps
from ecqa.analysis.sizes import sizes
from ecqa.data.files import QUESTION_FILES
from ecqa.data.lines import read_json_lines
from ecqa.data.official import cose_in
from ecqa.data.questions import read_questions
from stages.records import write_record
from stages.stage import Stage


def main(stage: Stage) -> None:
    raw = stage.folder / "raw"
    published, _ = read_questions(raw, "released", stage.params.data.split_seed)
    questions, cose = published.unique("id").sort("id"), cose_in(raw)
    cqa_train = None
    if (path := raw / QUESTION_FILES[0]).exists():
        cqa_train = {str(fields["id"]) for _, fields in read_json_lines(path)}
    analysis = {
        "sizes": sizes(questions, cose),
        "information": information(questions, cose),
        "overlaps": overlaps(published, cqa_train),
    }
    write_record(analysis, stage.folder / "analysis.json")
