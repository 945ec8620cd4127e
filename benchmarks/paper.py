"""The `paper` profile through every stage, on a tenth of the questions and for one epoch."""

import tempfile
from pathlib import Path

from benchmarks.harness import Figures, Setting, run
from benchmarks.projects import set_profile, watched_repro
from ecqa.cli.project import lay_out


def main(setting: Setting) -> Figures:
    changes = {
        "data.source": str(setting.data.resolve()),
        "data.train_questions": setting.sized(760),
        "eval.questions": setting.sized(220),
        "lm.max_facts": setting.sized(1600),
        "generator.val_questions": setting.sized(110),
        "controls.questions": setting.sized(30),
        # The other metrics have no network.
        "score.metrics": ["accept", "sts"],
        "agreement.source": None,
        **{f"{step}.epochs": 1 for step in ("ranker", "lm", "xgp", "xgf")},
    }
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(project := Path(scratch, "project"))
        set_profile(project, "paper", changes)
        status, stages = watched_repro(project)
    return {"stages": stages, "agree": not status}


if __name__ == "__main__":
    run(main)
