import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ecqa.cli.main import main
from ecqa.explaining.explanation import ExplainedChoice, Explanation
from ecqa.report.explanations import print_explanations

MINE = "[red]mine.jsonl"
ROW = {"id": "q", "choice": "x", "properties": ["A cat purrs."], "references": ["a cat purrs", "y"]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / MINE).write_text(json.dumps(ROW))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """What a command prints, or else the error that it ends with."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        printed = capsys.readouterr().out
        assert not (ended.value.code and printed)
        return ended.value.code or printed

    return run


def test_a_real_process_needs_no_torch_and_ends_quietly_at_a_closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    program = Path(sys.executable).with_name("ecqa")
    command = [sys.executable, "-X", "importtime", program, "score", MINE, "--metric", "rouge"]
    done = subprocess.run([*command, "--json"], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    lines = done.stderr.splitlines()
    assert (done.returncode, [line for line in lines if "import time" not in line]) == (1, [])
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "numpy" in imported
    assert not imported & {"torch", "nltk", "sklearn"}


def test_json_is_all_that_is_printed(run):
    printed = run("score", MINE, "--metric", "rouge", "--json", "--rows", "rows.jsonl")
    [system] = json.loads(printed)["systems"]
    assert (system["name"], system["rows"]) == ("[red]mine", 1)
    assert system["scores"]["rouge"].keys() >= {"value", "low", "high", "signature"}
    assert json.loads(Path("rows.jsonl").read_text())["scores"]["rouge"] == {
        "value": 66.67,
        "matches": [[["a cat purrs", "a cat purrs", 1.0]]],
    }


def test_the_table_shows_a_name_as_text(run):
    Path("\x1b[2J.jsonl").write_text(json.dumps(ROW))
    printed = run("score", MINE, "\x1b[2J.jsonl", "--metric", "rouge")
    assert "against [red]mine" in printed
    assert "66.7 (66.7-66.7)*" in printed
    assert "\x1b" not in printed + run("score", "\x1b[2J.csv")


def test_from_questions_to_a_table_for_a_paper(run, sample):
    assert run("questions", sample, "--gold", "--output", "gold.jsonl") == ""
    asked = [json.loads(line) for line in run("questions", sample).splitlines()]
    assert [list(row) for row in asked] == [["id", "question", "choices", "answerKey"]] * 16
    assert "answerKey" not in run("questions", sample, "--hide-answer")
    Path("my_model.json").write_text(
        json.dumps([{**row, "explanation": "Zorbs."} for row in asked])
    )
    command = ["score", "gold.jsonl", "my_model.json", "--references", sample, "--metric", "rouge"]
    command += ["--column", "explanation=reference", "--format"]

    assert run(*command, "markdown").splitlines()[:4] == [
        "| system    | rows |     rouge |",
        "| --------- | ---: | --------: |",
        "| gold      |   16 | **100.0** |",
        "| my\\_model |   16 |      0.0† |",
    ]
    latex = run(*command, "latex", "--controls").splitlines()
    assert r"gold & 16 & \textbf{100.0} \\" in latex
    assert latex[6].startswith("control-echo-free-flow & 16 & ")
    assert "Holm's correction for 2 paired tests" in latex[-2]
    assert latex[-1].startswith("% rouge|variant:L|")
    gold, mine = csv.DictReader(run(*command, "csv").splitlines())
    assert (gold["rouge_best"], mine["rouge_difference"]) == ("1", "-100.0")
    assert mine["rouge_signature"] == latex[-1].removeprefix("% ")


def test_the_text_says_what_was_left_out(run):
    Path("gold.json").write_text(json.dumps([ROW, {**ROW, "id": "other"}]))
    printed = run("score", MINE, "--references", "gold.json", "--shared-rows", "--metric", "exact")
    assert "1 of 2 references left out" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--metric", "bleu"], "no metric 'bleu'"),
        (["--metric", "novel"], "--questions"),
        (["--tau", "rouge=30"], "at most 1"),
        (["--tau", "rouge=high"], "--tau takes METRIC=NUMBER"),
        (["--column", "explanation"], "--column takes NAME=SOURCE"),
        (["--column", "id=a", "--column", "id=b"], "given twice"),
        (["--json", "--format", "csv"], "choose one"),
        (["absent.csv"], "absent.csv: No such file"),
        (["--references", "absent"], "absent: No such file"),
        (["--rows", MINE], "would overwrite an input"),
        (["--rows", f"{MINE}/rows.jsonl"], "in a folder that exists"),
    ],
)
def test_a_mistake_gets_one_line(run, arguments, message):
    [line] = run("score", MINE, *arguments).splitlines()
    assert line.startswith("error: ")
    assert message in line


def test_rows_never_overwrite_the_questions(run):
    Path("data").mkdir()
    Path("data/ecqa.jsonl").write_text("annotations")
    error = run("score", MINE, "--questions", "data", "--rows", "data/ecqa.jsonl")
    assert "would overwrite an input" in error
    assert Path("data/ecqa.jsonl").read_text() == "annotations"


def test_calibrate_and_help_on_a_terminal_without_greek(run, monkeypatch):
    Path("pairs.csv").write_text("prediction,reference,same\na,a,1\na,b,0\n")
    command = ["calibrate", "pairs.csv", "--metric", "rouge", "--column", "similar=same"]
    assert json.loads(run(*command, "--json"))["metrics"]["rouge"]["tau"] == 0.5
    for arguments in (command, ["--help"]):
        monkeypatch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), "cp1252"))
        run(*arguments)
        assert b"best ?" in terminal.buffer.getvalue()


def test_explain_without_models_says_how_to_make_them(run):
    error = run("explain", "Why?", "-c", "x", "-c", "y", "--answer", "x", "--system", "xgp")
    assert "no trained models in data/paper, data/cpu, data/sample." in error


def test_an_explanation_without_a_paragraph(capsys):
    choices = [ExplainedChoice("A", "x", True, [])]
    print_explanations([Explanation("1", "Why?", choices, "", ["xgp"])])
    assert capsys.readouterr().out == "Why?\n\nA. x (right)\n\nBy xgp. It can be wrong.\n"
