"""The `paper` profile through every stage, for one epoch, on a tenth of each split."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.harness import Figures, Setting, run
from benchmarks.projects import set_profile, watched_repro
from ecqa.cli.project import lay_out
from ecqa.data.files import OMCS_FILE, SPLIT_FILES

_QUESTIONS = {"train": 760, "val": 110, "test": 220}
_FACTS = 1600


def main(setting: Setting) -> Figures:
    changes = {
        "data.source": "source",
        "controls.questions": setting.sized(30),
        # The other metrics have no network.
        "score.metrics": ["accept", "sts"],
        "agreement.source": None,
        **{f"{step}.epochs": 1 for step in ("ranker", "lm", "xgp", "xgf")},
    }
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(project := Path(scratch, "project"))
        _write_part(setting, project / "source")
        set_profile(project, "paper", changes)
        status, stages = watched_repro(project)
    return {"stages": stages, "agree": not status}


def _write_part(setting: Setting, folder: Path) -> None:
    """No parameter cuts the corpora or the val split, so the files are cut."""
    shutil.copytree(setting.data, folder, copy_function=shutil.copyfile)
    for split, count in _QUESTIONS.items():
        ids = setting.questions.filter(split=split)["id"].head(setting.sized(count))
        (folder / SPLIT_FILES[split]).write_text("\n".join(ids), "utf-8")
    header, *rows = (folder / OMCS_FILE).read_bytes().split(b"\n")
    english = [row for row in rows if row.split(b"\t")[4:5] == [b"en"]]
    (folder / OMCS_FILE).write_bytes(b"\n".join([header, *english[: setting.sized(_FACTS)]]))


if __name__ == "__main__":
    run(main)
