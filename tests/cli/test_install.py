import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ecqa.cli.project import lay_out
from ecqa.errors import InputError

ROOT = Path(__file__).parents[2]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_wheel_scores_and_lays_out_the_same_project_as_a_clone(tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site]
    subprocess.run([*install, ROOT], check=True)

    def installed(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert installed("-c", "import ecqa; print(ecqa.__file__)").startswith(str(site))
    installed(site / "bin/ecqa", "init", "from wheel")
    lay_out(tmp_path / "from clone")
    assert contents(tmp_path / "from wheel") == contents(tmp_path / "from clone")

    (tmp_path / "mine.csv").write_text("id,explanation,reference\n1,a cat,a cat\n")
    scored = installed(site / "bin/ecqa", "score", "mine.csv", "--metric", "rouge", "--json")
    assert json.loads(scored)["systems"][0]["scores"]["rouge"]["value"] == 100


@pytest.mark.parametrize("name", ["params.yaml", "data"])
def test_init_never_overwrites(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"nothing was written, as these exist: .*{name}$"):
        lay_out(tmp_path)
    assert contents(tmp_path) == {Path(name): b"mine"}
