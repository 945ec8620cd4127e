import json
import os
import re
import shutil
import subprocess

import pytest

import ecqa
from ecqa.errors import InputError
from ecqa.scoring.jars import METEOR_JAR, SPICE_JAR, corenlp_jars
from ecqa.scoring.java import ask
from ecqa.scoring.matched import similarities
from ecqa.scoring.meteor import Meteor
from ecqa.scoring.spice import Spice, sentences_of

PAIRS = [
    ("a frisbee flies through the air", "a frisbee is thrown into the air"),
    ("two of the dogs sleep on a sofa", "a dozen of the dogs lie on the couch"),
    ("the café sells coffee. mr. smith owns a car", "a café is a shop. he has an automobile."),
    ("kids ride in a car", "children sit in a red automobile"),
]
AWKWARD = [
    ("a dog\nbarks\r loudly", "a dog barks"),
    ("a dog ||| barks", "SCORE ||| a dog barks"),
    ("", "a dog"),
    ("'", "."),
    ("the dog and the cat " * 4000, "a dog"),
    ("x" * 100_000, "a dog"),
    ("\x00 \U0001f600 東京", "a dog"),
]
# These runs are too short to gain from the optimising compiler.
QUICK_START = "-XX:TieredStopAtLevel=1"


@pytest.fixture
def hostile_machine(java, empty_cache, monkeypatch, tmp_path):
    """A locale with a decimal comma, and the jars in a folder whose name has a space."""
    empty_cache()
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", f"-Duser.language=de -Duser.country=DE {QUICK_START}")
    monkeypatch.setenv("LC_ALL", "C")
    return lambda jar: shutil.copytree(jar.parent, tmp_path / "my programs") / jar.name


def test_meteor_equals_its_jar_whatever_surrounds_a_pair(java, hostile_machine, tmp_path):
    scores = similarities(Meteor(hostile_machine(METEOR_JAR)), {*AWKWARD, *PAIRS})
    for side, name in enumerate(("test", "reference")):
        (tmp_path / name).write_text("".join(f"{pair[side]}\n" for pair in PAIRS))
    command = [java, "-Xmx2g", "-jar", METEOR_JAR, "test", "reference", "-l", "en", "-norm"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    expected = [float(score) for score in re.findall(r"Segment \d+ score:\s+(\S+)", printed)]
    assert [scores[pair] for pair in PAIRS] == pytest.approx(expected)
    assert scores[AWKWARD[0]] > 0.3
    assert all(0 <= score <= 1 for score in scores.values())


def test_spice_equals_its_jar_whatever_surrounds_a_pair(
    java, hostile_machine, tmp_path, monkeypatch
):
    monkeypatch.setattr("ecqa.scoring.spice._MAX_SENTENCE_WORDS", 15)
    scores = similarities(Spice(hostile_machine(SPICE_JAR)), {*AWKWARD, *PAIRS})
    items = [{"image_id": n, "test": a, "refs": [b]} for n, (a, b) in enumerate(PAIRS)]
    (tmp_path / "input.json").write_text(json.dumps(items))
    class_path = os.pathsep.join(map(str, [SPICE_JAR, *corenlp_jars()]))
    command = [java, "-Xmx3g", "-Duser.language=en", "-cp", class_path]
    printed = subprocess.check_output(
        [*command, "edu.anu.spice.SpiceScorer", "input.json"], cwd=tmp_path, text=True
    )
    expected = float(re.search(r"f-score:\s+(\S+)", printed)[1].replace(",", "."))
    assert sum(scores[pair] for pair in PAIRS) / len(PAIRS) == pytest.approx(expected, abs=5e-4)
    assert scores[AWKWARD[0]] > 0.3
    assert all(0 <= score <= 1 for score in scores.values())


def test_spice_parses_sentences_apart_and_run_ons_in_pieces():
    assert sentences_of("it rains. mr. smith runs.") == ["it rains.", "mr. smith runs."]
    assert [len(piece.split()) for piece in sentences_of("word " * 130)] == [60, 60, 10]


def test_a_program_that_dies_does_not_leave_its_caller_waiting(java, tmp_path):
    program = tmp_path / "Dies.java"
    program.write_text(
        """class Dies { public static void main(String[] arguments) {
            System.out.println("answer 1");
            System.err.println("noise ".repeat(100000) + "last words");
            Runtime.getRuntime().halt(137);
        } }"""
    )
    with pytest.raises(InputError, match=r"(?s)after 1 of 100000 answers.*last words"):
        list(ask(program, [], ["request"] * 100_000))


@pytest.mark.parametrize("metric", ["meteor", "spice"])
def test_a_missing_java_is_reported_before_any_file_is_read(metric, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(InputError, match=r"no Java in PATH.*apt install"):
        ecqa.score(tmp_path / "absent.jsonl", metrics=["rouge", metric])


def test_cleaning_keeps_meteor_on_the_authors_outputs(java, shared, monkeypatch):
    """The jar gives every twentieth of their paragraphs, as they cleaned them, 17.27."""
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", QUICK_START)
    lines = (shared / "reference" / "xgf-i.jsonl").read_text("utf-8").splitlines()
    [result] = ecqa.score(list(map(json.loads, lines[::20])), metrics="meteor")
    assert result.scores["meteor"].value == pytest.approx(17.27, abs=0.3)
