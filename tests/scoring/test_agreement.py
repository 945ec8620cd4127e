import csv
import json
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

import ecqa
from benchmarks.loopback import serving
from ecqa.cli.calibrate import calibrate
from ecqa.data.questions import read_questions
from ecqa.data.sources import read_addresses
from ecqa.digests import digest
from ecqa.scoring.studies import FILES, in_development_part, in_test_part, read_studies

ADDRESSES = Path(__file__).parents[2] / "data" / "ratings.yaml"
WORDS = "abcdefgh"


def graded(ratings, **more):
    """The nth explanation has the first n of the reference's words."""
    return [
        {"id": n, "explanation": " ".join(WORDS[: n + 1]), "reference": " ".join(WORDS), **more}
        | {"rating": rating}
        for n, rating in enumerate(ratings)
    ]


def test_a_metric_gets_spearmans_correlation_with_the_mean_rating():
    ratings = [[1, 2], [1, 1], [3, 2], [5, 2], [2, 2], [5, 4], [4, 5], [5, 5]]
    found = ecqa.calibrate(graded(ratings), "rouge")
    rouge = found.metrics["rouge"]
    assert rouge.value == round(spearmanr(range(8), np.mean(ratings, 1))[0], 3)
    assert rouge.low < rouge.value < rouge.high
    one_a_row = [{**row, "rating": r} for row in graded(ratings) for r in row["rating"]]
    assert ecqa.calibrate(one_a_row[::-1], "rouge") == found


def test_one_more_rater_is_estimated_as_a_real_one_turns_out():
    chance = np.random.default_rng(0)
    *three, fourth = chance.normal(size=600) + 1.5 * chance.normal(size=(4, 600))
    rows = [
        {"id": n, "explanation": "a", "reference": "a", "rating": own}
        for n, own in enumerate(np.transpose(three))
    ]
    found = ecqa.calibrate(rows, "rouge")
    assert found.rater.low < np.corrcoef(fourth, np.mean(three, 0))[0, 1] < found.rater.high
    assert found.rater.high - found.rater.low < 0.2
    assert found.metrics == {}


def test_the_command_reads_a_spreadsheet_and_orders_its_systems(write, capsys):
    lines = "ID;Text;Reference;Score;System\n1;a b;a b;4,5;new\n2;a c;a b;3;new\n1;c;a b;1;old\n"
    options = {"metric": ["rouge"], "column": ["explanation=text", "rating=score"]}
    calibrate(write("ratings.csv", lines), **options, as_json=True)
    found = json.loads(capsys.readouterr().out)
    assert (found["metrics"]["rouge"]["value"], "rater" in found) == (1, False)
    assert list(found["systems"].items()) == [
        ("new", {"rating": 3.75, "rouge": 75}),
        ("old", {"rating": 1, "rouge": 0}),
    ]
    calibrate(write("ratings.csv", lines), **options)
    assert "1.00 (1.00 to 1.00)" in capsys.readouterr().out


def test_properties_are_rated_against_a_data_sets_gold(sample):
    found = ecqa.calibrate(sample.parent / "ratings.jsonl", ["rouge", "novel"], references=sample)
    assert (found.explanations, found.questions) == (18, 6)
    assert found.metrics["rouge"].without_tau.value != found.metrics["rouge"].value
    assert found.metrics["novel"].without_tau is None


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (graded([1, "good"]), "row 2: `rating` must be a number"),
        (graded([1, None]), "row 2: `rating` must be a number"),
        (graded([1, [2, "inf"]]), "row 2: `rating` must be a number"),
        (graded([3, 3]), "every explanation has the same rating"),
        ([{"prediction": "a", "reference": "a"}], "it needs `similar` or `rating`"),
    ],
)
def test_bad_ratings_are_refused(rows, message):
    with pytest.raises(ecqa.InputError, match=message):
        ecqa.calibrate(rows, "rouge")


def test_a_rating_of_an_unknown_question_is_refused(sample):
    with pytest.raises(ecqa.InputError, match="row 1: no question has the id '0'"):
        ecqa.calibrate(graded([1, 2]), "rouge", references=sample)


@pytest.fixture
def studies(tmp_path, sample_questions):
    """Files in the studies' forms. In each of FEB's, a rater sees one question ten times."""
    question = sample_questions.row(0, named=True)
    feb = {}
    for n in range(1, 11):
        feb |= {
            f"Input.answer_{n}_{x}": c for x, c in zip("abcde", question["choices"], strict=True)
        }
        sides = [("gold", "yes"), ("a system's", "w_no")][:: -1 if n % 2 else 1]
        for side, place, (text, grade) in zip("ij", "12", sides, strict=True):
            feb |= {f"Input.explanation_{n}_{side}": text, f"Answer.{n}-e{place}": grade}
        feb[f"Input.gt_{n}"] = question["labels"].index(question["answer"])
        feb[f"Input.{n}_gt_idx"] = n % 2
    other = {f"Input.explanation_{n}": f"text {n}" for n in "12345"}
    other |= {"Input.id": question["id"], "Answer.acceptable": "1|4"}
    for name in FILES:
        rows = [feb] if name.startswith("feb") else [other, other | {"Input.id": "unknown"}]
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return tmp_path


def test_the_studies_are_downloaded_and_checked(studies, sample_questions, capsys):
    def read(source):
        return read_studies(source, sample_questions, "corrected", lambda _: True)

    handler = partial(SimpleHTTPRequestHandler, directory=studies)
    with serving(handler) as server:
        listed = studies / "ratings.yaml"
        addresses = {n: {"url": f"{server.root}/{n}", "sha256": digest(studies / n)} for n in FILES}
        listed.write_text(json.dumps(addresses))
        found = read(listed)
        addresses[FILES[0]]["sha256"] = "0" * 64
        listed.write_text(json.dumps(addresses))
        with pytest.raises(ecqa.InputError, match="the download failed: SHA256"):
            read(listed)
    assert found == read(studies)
    feb, other = found.values()
    assert {row.runs for row in feb.explanations.rows} == {(("a system's",),)}
    assert (list(feb.ratings), len(set(feb.writers))) == ([[1 / 3] * 10] * 4, 4)
    assert list(other.ratings) == [[1], [0], [0], [1], [0]]
    assert "left out 5 ratings of questions that the data lacks" in capsys.readouterr().err
    (studies / FILES[1]).unlink()
    with pytest.raises(ecqa.InputError, match=f"it lacks {FILES[1]}"):
        read(studies)


def test_the_official_files_are_the_listed_ones(shared):
    for name, address in read_addresses(ADDRESSES, FILES).items():
        assert digest(shared / "ratings" / name) == address.sha256
    questions = read_questions(shared / "data", "corrected")[0]
    found = read_studies(shared / "ratings", questions, "corrected", in_test_part)
    assert {name: len(own.ratings) for name, own in found.items()} == {
        "FEB": 573,
        "Wiegreffe et al.": 1925,
    }


@pytest.mark.parametrize(
    ("id_", "split", "parts"),
    [("a1", "val", (True, False)), ("9f", "train", (False, True)), ("9f", "test", (False, False))],
)
def test_nothing_is_fitted_on_either_test_set(id_, split, parts):
    question = {"id": id_, "split": split}
    assert (in_test_part(question), in_development_part(question)) == parts
