import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import ecqa
from ecqa.scoring.calibration import best_threshold


def test_calibrate(write):
    rows = (
        "a b,a b,1\na b c d,a b c x,yes\na b c d,a b x y,0\na b c d,a x y z,1\na,b,false\nc,d,0\n"
    )
    found = ecqa.calibrate(write("p.csv", f"prediction,reference,similar\n{rows}"), ["rouge"])
    assert (found["rouge"].tau, found["rouge"].f1, found["rouge"].pearson) == (0.12, 85.71, 67.08)


def test_rows_in_memory_with_other_columns_and_one_metrics_name():
    rows = [{"pair": ["a", other], "similar": other == "a"} for other in "ab"]
    found = ecqa.calibrate(rows, "Rouge", columns={"prediction": "pair[0]", "reference": "pair[1]"})
    assert (found["rouge"].tau, found["rouge"].f1) == (0.5, 100)


def test_no_tau_is_given_where_none_could_work():
    rows = [{"prediction": "a", "reference": other, "similar": other != "a"} for other in "ab"]
    with pytest.raises(ecqa.InputError, match="no τ works for rouge"):
        ecqa.calibrate(rows, "rouge")


@given(st.lists(st.tuples(st.sampled_from([0, 0.001, 0.5, 1]), st.booleans()), min_size=1))
def test_a_tau_is_one_that_scoring_accepts(labelled):
    assume(any(score and label for score, label in labelled))
    assert 0 < best_threshold(*zip(*labelled, strict=True))[0] <= 1
