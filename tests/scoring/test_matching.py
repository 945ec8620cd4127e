from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from ecqa.scoring.matched import Matched
from ecqa.scoring.matching import largest_matching
from ecqa.scoring.rouge import Rouge
from ecqa.scoring.rows import Row, System, cleaned
from ecqa.scoring.statistics import estimate, holm, paired_p_value

tables = arrays(
    float,
    array_shapes(min_dims=2, max_dims=2, max_side=5),
    elements=st.sampled_from([0, 0.2, 0.5, 0.6, 1]),
)
text = st.lists(st.sampled_from("abcde"), min_size=1, max_size=4).map(" ".join)
texts = st.lists(text, min_size=1, max_size=4)


def f1_of(predicted, references):
    row = Row("q", "A", True, (cleaned(predicted, False),), cleaned(references, False))
    return Matched(Rouge(), 0.5).score(System("s", False, [row], "given"))[0].value


@given(tables)
def test_matching_equals_brute_force(table):
    edges = (table if len(table) <= table.shape[1] else table.T) >= 0.5
    orders = permutations(range(edges.shape[1]), len(edges))
    most = max(sum(edges[row, column] for row, column in enumerate(order)) for order in orders)
    found = largest_matching(table, 0.5)
    assert len(found) == len({r for r, _ in found}) == len({c for _, c in found}) == most
    assert all(table[pair] >= 0.5 for pair in found)


@given(texts, texts, st.randoms())
def test_f1_is_a_share_and_ignores_order(predicted, references, chance):
    score = f1_of(predicted, references)
    assert 0 <= score <= 1
    assert score == f1_of(*(chance.sample(side, len(side)) for side in (predicted, references)))


@given(texts, texts)
def test_a_repeated_prediction_never_raises_f1(predicted, references):
    assert f1_of([*predicted, predicted[0].upper() + "!"], references) <= f1_of(
        predicted, references
    )


def test_f1_of_one_match():
    assert f1_of(["a b", "x", "y"], ["a b", "a b c"]) == pytest.approx(0.4)


def test_seeds_are_averaged():
    row = Row("q", None, None, (("a b",), ("c",), ()), ("a b",))
    assert Matched(Rouge(), 0.3).score(System("s", True, [row], "given"))[0].value == 1 / 3


def test_the_interval_resamples_questions_not_rows():
    scores = [(f"q{number}", float(number % 2)) for number in range(400)]
    once, five_times = estimate(scores), estimate(scores[::-1] * 5)
    assert once.value == 50
    assert once.high - once.low == pytest.approx(2 * 1.96 * 50 / np.sqrt(400), rel=0.1)
    assert (five_times.low, five_times.high) == (once.low, once.high)


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm([0.9, 0.8]) == [1, 1]


def test_paired_test_equals_the_exact_sign_test():
    assert paired_p_value((f"q{n}", 1.0) for n in range(5)) == pytest.approx(2 / 32, abs=0.01)
    assert paired_p_value((f"q{n}", 0.0) for n in range(5)) == 1
