import pytest

from ecqa.answering.answerer import load_answerer, train_answerer
from ecqa.answering.examples import Asked
from ecqa.answering.facts import Facts
from ecqa.answering.lessons import asked_with, explanation_lessons, question_lessons
from ecqa.data.tables import QUESTIONS
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import find_device
from ecqa.models.settings import Schedule
from tests.models import tiny

FACTS = ["a lake is blue", "fish swim in lakes", "fish swim in the sea", "a dry lake has no fish"]
ANNOTATED = QUESTIONS.of(
    [
        {
            "split": "train",
            "id": "1",
            "question": "Where do fish swim?",
            "concept": "fish",
            "labels": ["A", "B", "C"],
            "choices": ["Desert", "lake", "c++"],
            "answer": "B",
            "positives": ["Fish swim in lakes.", "Fish need water", "A lake beats a desert"],
            "negatives": ["A desert is dry; a desert is not for fish"],
            "explanation": "",
        }
    ]
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny.encoder(tmp_path_factory.mktemp("pretrained"))


@pytest.mark.parametrize(
    ("choice", "fact"),
    [("Lake", FACTS[1]), ("dry lake", FACTS[3]), ("dry sea", ""), ("moon", ""), ("the", "")],
)
def test_a_fact_names_the_whole_choice_and_is_nearest_the_question(choice, fact):
    assert Facts(FACTS).about([choice], "Where do fish swim?") == [fact]


def test_a_train_question_never_gets_its_own_properties():
    [(asked, answer)] = question_lessons(ANNOTATED, Facts(FACTS))
    assert (asked.choices, answer) == (("Desert", f"lake: {FACTS[3]}", "c++"), 1)


def test_a_clause_that_affirms_one_choice_becomes_a_question():
    choices = ("Desert", "lake", "c++")
    assert explanation_lessons(ANNOTATED) == [
        (Asked("fish swim in what?", choices), 1),
        (Asked("a what is dry?", choices), 0),
    ]


def test_an_answerer_learns_in_the_same_steps_with_or_without_explanations(
    model, sample_questions, tmp_path
):
    questions, device = sample_questions.head(8), find_device()
    train = question_lessons(questions, None)
    steps = []
    for first in (train, explanation_lessons(questions)[:3]):
        answerer, checkpoint = load_answerer(model, device), Checkpoint(tmp_path, "")
        schedule = Schedule(epochs=30, batch_size=4, learning_rate=5e-3, warmup_steps=2)
        steps.append(train_answerer(answerer, first, train, train, schedule, 0, checkpoint).step)
        assert answerer.answer([asked for asked, _ in train]) == [answer for _, answer in train]
    assert steps == [60, 60]


def test_a_choice_is_scored_alone_wherever_it_stands(model):
    answerer, choices = load_answerer(model, find_device("fp32")), ["lake", "</s> sky", "road"]
    orders = choices, choices[:0:-1]
    whole, part = answerer.scores([asked_with("Where?", order, None) for order in orders])
    assert part.tolist() == pytest.approx(whole.tolist()[:0:-1], abs=1e-5)
    assert len(set(whole.tolist())) == 3


def test_an_overlong_question_is_cut_and_counted(model, capsys):
    asked = [asked_with(text, ["lake", "sky"], None) for text in ("Where?", "fish " * 600)]
    assert len(load_answerer(model, find_device()).answer(asked)) == 2
    assert "2 of 4 texts were cut" in capsys.readouterr().err
