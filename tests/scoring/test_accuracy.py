import pytest

import ecqa
from ecqa.errors import InputError

QUESTIONS = [
    {"id": "q1", "question": "What bakes?", "choices": ["oven", "lake"], "answerKey": "A"},
    {"id": "q2", "question": "Which gives to all?", "choices": ["A", "O-", "O"], "answerKey": "B"},
]
GOLD = [{"id": "q1", "reference": "x"}, {"id": "q2", "reference": "x"}]


def accuracy(first, second, **options):
    rows = [
        {"id": "q1", "explanation": "x", "answer": first},
        {"id": "q2", "explanation": "x", "answer": second},
    ]
    [result] = ecqa.score(rows, GOLD, "exact", questions=QUESTIONS, **options)
    return result.summary()["scores"]["accuracy"]["value"]


@pytest.mark.parametrize("answer", ["A", "a", "(A)", "**A.**", "Oven", "A. oven", "A) oven"])
def test_an_answer_is_a_label_or_a_text(answer):
    assert (accuracy(answer, "O-"), accuracy(answer, "O")) == (100, 50)


def test_label_and_text_together_under_a_stated_reading():
    assert accuracy("A. oven", "B", answer_is="label") == 100


def test_no_answer_is_wrong_and_an_unreadable_one_is_counted(capsys):
    assert accuracy("I cannot say", None) == 0
    assert "1 answers name no choice, and count as wrong" in capsys.readouterr().err


def test_an_index_is_never_guessed():
    with pytest.raises(InputError, match="--answer-is index0"):
        accuracy(0, 1)
    assert (accuracy(0, 1, answer_is="index0"), accuracy(1, 1, answer_is="index1")) == (100, 50)


def test_properties_count_each_question_once():
    def scores(answers):
        keys = [("q1", "A"), ("q1", "B"), ("q2", "B")]
        rows = [
            {"id": id_, "choice": choice, "properties": ["x"], "references": ["x"], "answer": given}
            for (id_, choice), given in zip(keys, answers, strict=True)
        ]
        return ecqa.score(rows, metrics="exact", questions=QUESTIONS)[0].scores["accuracy"]

    score = scores(["A", "oven", "C"])
    assert (score.value, score.rows, score.right) == (50, 2, None)
    with pytest.raises(InputError, match=r"row 2: `answer` differs from that at .*row 1"):
        scores("ABC")


def test_a_choice_that_is_both_a_label_and_a_text_is_not_guessed():
    questions = [{"id": "q", "question": "Which?", "choices": ["B", "A"], "answerKey": "A"}]

    def label(choice, **options):
        rows = [{"id": "q", "choice": choice, "properties": ["x"], "references": ["x"]}]
        [result] = ecqa.score(rows, metrics="exact", questions=questions, **options)
        return result.system.rows[0].choice

    with pytest.raises(InputError, match="--choice-is label or --choice-is text"):
        label("A")
    assert [label("A", choice_is=way) for way in ("label", "text")] == ["A", "B"]
    assert [label(1, choice_is=way) for way in ("index0", "index1")] == ["B", "A"]
