import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_readmes_commands_run(project):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    commands = [shlex.split(line, comments=True) for line in lines]
    assert {command[0] for command in commands} == {"make", "source", "ecqa", "dvc"}
    for command in commands:
        if command[0] == "make":
            # They run dvc and pytest, as these tests do.
            assert command[1] in project.run("make", "--dry-run", "-C", ROOT, "-p", command[1])
        elif "profile=cpu" in command:
            project.set({"profile": "cpu"})
            assert "train_ranker@cpu" in project.run("dvc", "stage", "list", "--name-only")
        elif command[0] != "source":
            assert project.run(*command).strip()
