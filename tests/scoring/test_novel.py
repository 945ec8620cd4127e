import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecqa.data.negation import flip_negation
from ecqa.scoring.controls import common_words, free_flow_controls, property_controls
from ecqa.scoring.desiderata import desiderata
from ecqa.scoring.novel import Novel
from ecqa.scoring.novel_terms import COUNTS_FILE, added_terms, counts_in, weight
from ecqa.scoring.rows import Question, Row, System

QUESTION = Question(
    "where is a frisbee flying", {"A": "air", "B": "roof", "C": "tree"}, ("roof", "tree")
)


def system(prediction, reference="a frisbee is a zorbic glorp", choice="A"):
    correct = choice and choice == "A"
    row = Row("q", choice, correct, ((prediction,),), (reference,), QUESTION)
    return System("s", choice is None, [row], "given")


@pytest.mark.parametrize(
    ("prediction", "expected"),
    [
        ("glorps are zorbic", 1),
        ("a frisbee is a blurgy glorp", 0.5),
        ("glorps are zorbic zorbic zorbic", 2 / 3),
        ("glorps are large and zorbic", 1),
        ("air is where a frisbee is flying", 0),
        ("frisbees fly over roofs and trees. zorbic glorps", 1),
        ("air is usually the correct answer and a good place", 0),
    ],
)
def test_novel_credits_only_what_is_rightly_added(prediction, expected):
    assert Novel().score(system(prediction))[0].value == pytest.approx(expected)


def test_novel_is_undefined_where_the_reference_adds_nothing():
    assert Novel().score(system("a disc", reference="air isn't a place")) == [None]


def test_a_rare_term_is_worth_more_than_a_common_one():
    def score(word):
        return Novel().score(system(word, reference="a frisbee is a plastic glorp"))[0].value

    assert 0 < score("plastic") < 0.5 < score("glorp")
    assert Novel().score(system("large food", reference="large food")) == [None]


@pytest.mark.parametrize(
    ("prediction", "expected"),
    [
        ("trees are glorps. roofs are zorbic.", 1),
        ("roofs are glorps. trees are zorbic.", 0),
        ("glorps are zorbic.", 0),
        ("a tree is a glorp. it is zorbic.", 0.5),
    ],
)
def test_a_paragraph_must_say_it_of_the_same_choice(prediction, expected):
    paragraph = system(prediction, reference="a roof is zorbic. a tree is a glorp.", choice=None)
    assert Novel().score(paragraph)[0].value == pytest.approx(expected)


words = st.lists(st.sampled_from(["roof", "tree", "glorp", "plastic", "disc", "large", "."]))


@given(words, words, st.sampled_from(["A", None]))
def test_novel_is_a_share_and_gold_earns_all_of_it(predicted, gold, choice):
    reference = " ".join([*gold, "zorbic"])
    assert 0 <= Novel().score(system(" ".join(predicted), reference, choice))[0].value < 1
    assert Novel().score(system(reference, reference, choice))[0].value == 1


def test_the_stored_counts_are_those_of_train(shared):
    assert COUNTS_FILE.read_text("utf-8") == counts_in(shared / "data")


def test_desiderata():
    paragraph = system("roofs are too high. roofs are too high.", choice=None)
    assert desiderata(paragraph) == {"addressed": 50, "redundancy": 50}
    assert desiderata(system("a tree is tall", choice="B"))["addressed"] == 0
    assert desiderata(system("a tree is tall", choice="C"))["addressed"] == 100


@pytest.mark.parametrize(
    ("text", "flipped"),
    [
        ("a roof is not a toy", "a roof is a toy"),
        ("one can't fly", "one can fly"),
        ("one cannot fly", "one can fly"),
        ("it doesnt fly", "it does fly"),
        ("a knot is tight", "a knot is not tight"),
        ("birds fly", "it is not true that birds fly"),
    ],
)
def test_flip_negation(text, flipped):
    assert flip_negation(text) == flipped


def test_controls(sample_tuples):
    test, train = sample_tuples.filter(split="test"), sample_tuples.filter(split="train")
    controls = property_controls(test, train)
    assert len(list(filter(weight, added_terms(common_words(train), ())))) == 10
    for row in test.join(controls["control-other-gold"], on=["id", "choice"]).iter_rows(named=True):
        assert row["properties"]
        assert not set(row["properties"]) & set(test.filter(id=row["id"])["references"].explode())
    first = test.row(0, named=True)
    echo = f"{first['choice_text']} is not {first['question']}"
    assert controls["control-echo"]["properties"][0].to_list() == [echo]
    paragraph = free_flow_controls(controls)["control-echo-free-flow"].filter(id=first["id"])
    assert paragraph["explanation"].item().startswith(f"{echo}. ")
    assert paragraph["explanation"].item().count(".") == 5


def test_the_false_controls_alter_every_row(sample_tuples):
    test = sample_tuples.filter(split="test")
    controls = property_controls(test, sample_tuples.filter(split="train"))
    for name in ("flipped", "denial", "swapped", "wrong-answer"):
        joined = test.join(controls[f"control-{name}"], on=["id", "choice"])
        assert all(own and own != gold for own, gold in joined["properties", "references"].rows())
    tooth = sample_tuples.filter(id="sample-009")
    written = {n: t["properties"].to_list()[:2] for n, t in property_controls(tooth, test).items()}
    assert written["control-swapped"] == [["a dentist mends pipes"], ["a tailor treats teeth"]]
    assert written["control-wrong-answer"] == [
        ["a plumber treats teeth"],
        ["a dentist mends pipes"],
    ]
