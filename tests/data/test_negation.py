import pytest

from ecqa.data.negation import flip_negation, is_negated


@pytest.mark.parametrize(
    ("negated", "affirmed"),
    [
        ("a cat hasnt wings", "a cat has wings"),
        ("one mustn't run", "one must run"),
        ("it won't fit", "it will fit"),
        ("nothing grows there", "something grows there"),
        ("it is never cold", "it is cold"),
        ("maybe not", "maybe"),
    ],
)
def test_what_is_found_as_a_negation_can_be_removed(negated, affirmed):
    assert is_negated(negated)
    assert flip_negation(negated) == affirmed
    assert not is_negated(affirmed)


@pytest.mark.parametrize("text", ["a knot", "an ant went north", "a cannon", "a nonet notes"])
def test_a_word_that_holds_a_negations_letters_is_none(text):
    assert not is_negated(text)
