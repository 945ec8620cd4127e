import pytest

from ecqa.analysis.information import information
from ecqa.analysis.overlaps import overlaps
from ecqa.analysis.sizes import sizes
from ecqa.data.official import cose_in
from ecqa.data.questions import read_questions
from ecqa.data.tables import QUESTIONS


def question(split, id_, positives, explanation=""):
    return {
        "split": split,
        "id": id_,
        "question": "What does the cat eat?",
        "choices": ["meat", "wood"],
        "positives": positives,
        "negatives": [],
        "explanation": explanation,
    }


def test_table_3_on_the_real_data(shared):
    questions = read_questions(shared / "data", "released")[0].unique("id")
    means = sizes(questions, cose_in(shared / "data"))["means"]
    assert means["positives"] == {"count": 2.06, "words": 9.91}
    assert means["negatives"] == {"count": 4.27, "words": 10.36}
    assert (means["free-flow"]["words"], means["CoS-E"]["words"]) == (49.38, 6.82)


def test_what_an_explanation_adds():
    rows = [question("train", "1", ["A hungry cat hunts the mouse."], "What does the cat eat?")]
    found = information(QUESTIONS.of(rows), {"1": "The cat isn't sad."})
    assert found["distinct_words"]["CQA"] == {"NN": 3, "VB": 2, "JJ": 0, "RB": 0}
    assert found["distinct_words"]["ECQA \\ CQA"] == {"NN": 0, "VB": 0, "JJ": 0, "RB": 0}
    assert found["distributions"]["NN"]["CQA"] == [0, 0, 0, 1]
    assert found["distinct_words"]["CoS-E \\ CQA"] == {"NN": 0, "VB": 1, "JJ": 1, "RB": 1}
    assert found["overlap"]["ECQA"] == pytest.approx({"BLEU-4": 100, "ROUGE-L": 100})
    assert found["rare_words"]["nowhere else"] == 4


def test_overlaps():
    rows = [
        question("train", "1", ["Cats purr."]),
        question("train", "3", ["Cats hunt."]),
        question("val", "2", ["Dogs bark."]),
        question("test", "3", ["Cats hunt."]),
        question("test", "4", ["cats purr", "Birds fly."]),
    ]
    assert (
        overlaps(QUESTIONS.of(rows), {"1", "4"}).items()
        >= {
            "questions in both train and test": 1,
            "questions in both train and val": 0,
            "test questions in CommonsenseQA's train file": 1,
            "properties that occur more than once": 1,
            "test properties": 3,
            "test properties that another question has in train": 1,
        }.items()
    )
