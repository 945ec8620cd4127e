import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecqa.retrieval.definitions import Definitions, is_definition

CLAUSES = [
    "a lake is a large body of still water",
    "lakes are bodies of water",
    "the lake is where anna rows",
    "lake house is a house by the water",
    "a bank is a place for money",
]


@pytest.mark.parametrize(
    ("clause", "defines"),
    [
        ("a lake is still water", True),
        ("to row means to move a boat", True),
        ("a lake is not a desert", False),
        ("lake is an irrelevant option", False),
        ("fish swim in a lake", False),
    ],
)
def test_a_definition_affirms_and_stands_alone(clause, defines):
    assert is_definition(clause) == defines


@given(st.permutations(CLAUSES))
def test_the_definition_that_others_support_wins_in_any_order(clauses):
    assert Definitions(clauses).best("the lake").text == "lakes are bodies of water"


def test_a_longer_subject_is_another_one():
    assert Definitions(CLAUSES).best("lake house").text == "lake house is a house by the water"
    assert Definitions(CLAUSES).best("house") is None


def test_support_comes_from_other_clauses():
    assert Definitions(CLAUSES).best("bank").support == 0
    assert Definitions(CLAUSES).best("bank", min_support=0.1) is None
    assert Definitions(CLAUSES[-1:] * 4).best("bank").support == pytest.approx(0.75)


def test_no_definitions():
    assert Definitions([]).best("lake") is None
