"""Describe the data set. No system reads this."""

import json
from pathlib import Path

from ecqa.analysis.information import information
from ecqa.analysis.overlaps import overlaps
from ecqa.analysis.sizes import sizes
from ecqa.data.files import QUESTION_FILES
from ecqa.data.lines import read_json_lines
from ecqa.data.official import cose_in
from ecqa.data.questions import read_questions
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    raw = folder / "raw"
    published, _ = read_questions(raw, "released", params.data.split_seed)
    questions, cose = published.unique("id").sort("id"), cose_in(raw)
    cqa_train = None
    if (path := raw / QUESTION_FILES[0]).exists():
        cqa_train = {str(fields["id"]) for _, fields in read_json_lines(path)}
    analysis = {
        "sizes": sizes(questions, cose),
        "information": information(questions, cose),
        "overlaps": overlaps(published, cqa_train),
    }
    (folder / "analysis.json").write_text(json.dumps(analysis, indent=2) + "\n")


if __name__ == "__main__":
    run(main)
