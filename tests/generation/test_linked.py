import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecqa.data.clauses import clauses_of
from ecqa.generation.linked.examples import training_examples
from ecqa.generation.linked.links import BEST_FIT, Claim, claims_of
from ecqa.generation.linked.paragraph import Linked, paragraph_of

QUESTION = "where do fish swim?"
words = st.lists(st.sampled_from(["fish", "lake", "not", "a", "swim"]), max_size=6).map(" ".join)


def claim(choice, correct, question=QUESTION):
    return Claim("1", choice, question, choice, correct)


def test_a_property_is_split_where_its_writer_ended_a_clause():
    raw = ["A lake is still water; Fish swim in it. It costs $1.50.", " . "]
    assert clauses_of(raw) == ["a lake is still water", "fish swim in it", "it costs $1.50"]


@pytest.mark.parametrize(
    ("claimed", "link", "fit"),
    [
        (claim("lake", True), "fish swim in lakes", 2),
        (claim("lake", True), "fish dont swim in a lake", 1),
        (claim("lake", True), "fish swim in water", 1),
        (claim("desert", False), "fish can't swim in a desert", 2),
        (claim("desert", False), "fish swim in a desert", 1),
        (claim("desert", False), "fish swim", 0),
        (claim("dry lake", False), "fish do not swim in a lake", 1),
        (claim("everywhere", True), "fish swim everywhere", 2),
        (claim("desert", True, "where can't fish swim?"), "fish cannot swim in a desert", 2),
    ],
)
def test_a_link_names_its_choice_and_is_negated_if_that_is_wrong(claimed, link, fit):
    assert claimed.fit(link) == fit


@given(st.lists(words, min_size=1, max_size=4))
def test_a_paragraph_names_every_wrong_choice_if_any_link_names_its_own(links):
    names = ["sky", "road", "sand", "oven"][: len(links)]
    links[0] += " sky"
    choices = [Linked(claim(n, False), "", link) for n, link in zip(names, links, strict=True)]
    assert all(paragraph_of(choices).count(name) == 1 for name in names)


def test_a_paragraph_refutes_the_wrong_choices_together():
    choices = [
        Linked(claim("sky", False), "the sky is above us", "fish do not swim in sky"),
        Linked(claim("lake", True), "a lake is still water", "fish swim in a lake"),
        Linked(claim("road", False), "", "road is not wet"),
        Linked(claim("sand", False), "", "fish do not swim in sand"),
        Linked(claim("sand", False), "", ""),
    ]
    assert paragraph_of(choices) == (
        "a lake is still water. fish swim in a lake. fish do not swim in sky, road or sand."
    )


def test_a_link_that_affirms_a_wrong_choice_is_not_spread_to_the_others():
    links = {"sky": "fish swim in sky", "road": "fish swim in road", "sand": "sand is not wet"}
    choices = [Linked(claim(choice, False), "", link) for choice, link in links.items()]
    assert paragraph_of(choices) == "sky, road or sand is not wet."


def test_links_that_do_not_spell_their_choice_are_listed():
    choices = [Linked(claim("car", False), "", "cars are not wet")]
    assert paragraph_of(choices) == "cars are not wet."


def test_a_choice_that_repeats_the_answer_is_right(sample_questions):
    twins = sample_questions.head(1).with_columns(
        choices=["Lake", "lake", "sky"], labels=["A", "B", "C"], answer=pl.lit("B")
    )
    assert [claimed.correct for claimed in claims_of(twins)] == [True, True, False]


def test_training_takes_the_clauses_that_fit_and_hold_enough_of_the_question(sample_questions):
    claims = {(c.id, c.label): c for c in claims_of(sample_questions)}
    few, many = (training_examples(sample_questions, share) for share in (0.3, 0))
    assert 0 < len(few) < len(many)
    for example in few:
        claimed, link = claims[example.key], example.target[0].strip()
        assert claimed.fit(link) == BEST_FIT
        assert claimed.overlap(link) >= 0.3


def test_data_without_such_clauses_still_trains(sample_questions):
    vague = sample_questions.head(2).with_columns(positives=["zq"], negatives=["not zq"])
    assert {example.target[0] for example in training_examples(vague, 1)} == {" zq", " not zq"}
