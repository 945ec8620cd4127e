import json
import subprocess
import sys
from pathlib import Path

import pytest

ECQA = Path(sys.executable).with_name("ecqa")
ROW = {"id": "q", "choice": "x", "properties": ["A cat purrs."], "references": ["a cat purrs", "y"]}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "[red]mine.jsonl").write_text(json.dumps(ROW))
    return lambda *arguments: subprocess.run(
        [sys.executable, "-X", "importtime", ECQA, *arguments],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )


def test_json_is_all_that_is_printed_and_rouge_needs_no_torch(run, tmp_path):
    done = run("score", "[red]mine.jsonl", "--metric", "rouge", "--json", "--rows", "rows.jsonl")
    [system] = json.loads(done.stdout)["systems"]
    assert (system["name"], system["rows"]) == ("[red]mine", 1)
    assert system["scores"]["rouge"].keys() >= {"value", "low", "high", "signature"}
    assert system["scores"]["rouge"]["value"] == 66.67
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "nltk", "sklearn"}
    scored = json.loads((tmp_path / "rows.jsonl").read_text())["scores"]["rouge"]
    assert scored["matches"] == [[["a cat purrs", "a cat purrs", 1.0]]]


def test_the_table_shows_a_name_as_text(run):
    done = run("score", "[red]mine.jsonl", "[red]mine.jsonl", "--metric", "rouge")
    assert "against [red]mine" in done.stdout
    assert "66.7 (66.7-66.7)" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--metric", "bleu"], "no metric 'bleu'"),
        (["--metric", "novel"], "--questions"),
        (["--metric", "rouge", "--tau", "rouge=30"], "at most 1"),
        (["--metric", "rouge", "--rows", "[red]mine.jsonl"], "would overwrite an input"),
    ],
)
def test_mistakes_get_a_message_and_no_traceback(run, arguments, message):
    done = run("score", "[red]mine.jsonl", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_rows_never_overwrite_the_questions(run, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "ecqa.jsonl").write_text("annotations")
    done = run("score", "[red]mine.jsonl", "--questions", "data", "--rows", "data/ecqa.jsonl")
    assert "would overwrite an input" in done.stderr
    assert (tmp_path / "data" / "ecqa.jsonl").read_text() == "annotations"


def test_calibrate(run, tmp_path):
    (tmp_path / "pairs.csv").write_text("prediction,reference,similar\na,a,1\na,b,0\n")
    done = run("calibrate", "pairs.csv", "--metric", "rouge", "--json")
    assert json.loads(done.stdout)["metrics"]["rouge"]["tau"] == 0.5


def test_explain_without_models_says_how_to_make_them(run):
    done = run("explain", "Why?", "-c", "x", "-c", "y", "--answer", "x")
    assert done.returncode == 1
    assert "no trained models in data/paper, data/cpu, data/sample. `dvc exp run" in done.stderr
    assert "| torch" not in done.stderr
