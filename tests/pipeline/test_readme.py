"""The README's commands, and what each prints."""

import re
import shlex
from pathlib import Path

import pytest

from stages.params import load_profile

ROOT = Path(__file__).parents[2]
ROW = r"metrics/sample/\w+-\w+-topk\.json +(exact|rouge|novel)( +-?[\d.]+){3}"
PRINTED = {
    "make repro": r"dvc repro",
    "make test": r"pytest",
    "ecqa score": r"xgp: 20 rows.*accept +\d+\.\d \(\d.*rouge +\d+\.\d \(\d.*rouge\|variant:L",
    "ecqa explain": r"(\n[A-D]\. \w+ \(wrong\)(\n   - \w[^\n]*)+){4}\nE\. air \(right\)\n   - \w"
    r".*By xgp-prompted and xgf-prompted",
    "dvc exp save": r"saved as: baseline",
    "dvc exp run -S sample": r"stage 'select_topk.*\| `gold-dense-topk` +\| \d.*The report is",
    "dvc metrics diff": rf"\APath +Metric +baseline +workspace +Change\s+({ROW}\s+){{2,}}\Z",
    # It takes hours, so this only sees that it would start.
    "dvc exp run -S profile=cpu": r"train_ranker@cpu",
}


@pytest.fixture
def project(real):
    yield real
    real.run("git", "reset", "-q", "--hard", "built")
    real.run("dvc", "checkout", "--force")


def test_the_readmes_commands_print_what_it_says(project):
    # As on another kind of processor, whose results differ from the committed ones.
    project.edit("metrics/sample/xgp.json", '"rouge": ', '"rouge": 1')
    project.commit()
    project.run("git", "checkout", "built", "--", "metrics")

    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    lines = [
        line for line in "".join(blocks).replace("\\\n", "").splitlines() if "source " not in line
    ]
    # The other profile comes last, as it leaves this one.
    lines.sort(key=lambda line: "profile=cpu" in line)
    assert len(lines) == len(PRINTED)
    for line in lines:
        [expected] = [pattern for start, pattern in PRINTED.items() if line.startswith(start)]
        command = shlex.split(line, comments=True)
        if command[0] == "make":
            command += ["--dry-run", "-C", ROOT]
        elif "explain" in command:
            # The default model is 5 GB.
            command += ["--model", load_profile("sample", ROOT / "params.yaml").prompted.model]
        elif "profile=cpu" in command:
            project.set({"profile": "cpu"})
            command = ["dvc", "stage", "list", "--name-only"]
        printed = project.run(*command)
        assert re.search(expected, printed, re.DOTALL), printed
