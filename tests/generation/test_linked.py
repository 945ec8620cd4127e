import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecqa.data.clauses import clauses_of
from ecqa.generation.linked.examples import sample_seeds, training_examples
from ecqa.generation.linked.links import BEST_FIT, Claim, choose_link, claims_of
from ecqa.generation.linked.paragraph import Linked, paragraph_of

QUESTION = "where do fish swim?"
words = st.lists(st.sampled_from(["fish", "lake", "not", "a", "swim"]), max_size=6).map(" ".join)


def claim(choice, correct, question=QUESTION):
    return Claim("1", choice, question, choice, correct)


def test_a_property_is_split_where_its_writer_ended_a_clause():
    raw = ["A lake is still water; Fish swim in it. It costs $1.50.", " . "]
    assert clauses_of(raw) == ["a lake is still water", "fish swim in it", "it costs 150"]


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


def test_a_sample_that_fits_beats_a_majority_that_does_not():
    samples = ["fish swim in a desert"] * 5 + ["a desert is not wet"]
    assert choose_link(claim("desert", False), samples) == "a desert is not wet"


def test_the_typical_sample_wins_and_then_the_one_nearest_the_question():
    lake = claim("lake", True)
    assert choose_link(lake, ["a lake is blue", "a lake is wet", "a lake is wet"]).endswith("wet")
    assert choose_link(lake, ["a lake is wet", "a lake has fish"]) == "a lake has fish"


@given(st.lists(words, min_size=1, max_size=6), st.booleans())
def test_the_link_is_a_sample_of_the_best_fit(samples, correct):
    lake = claim("lake", correct)
    link = choose_link(lake, samples)
    assert link in samples
    assert bool(link) == any(samples)
    assert all(lake.fit(link) >= lake.fit(sample) for sample in samples if sample)


def test_runs_share_no_sample():
    assert [seed for run in (0, 1) for seed in sample_seeds(run, 3)] == list(range(6))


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
