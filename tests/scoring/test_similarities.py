import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocoevalcap.rouge.rouge import Rouge as CocoRouge

import ecqa
from ecqa.scoring.cider import Cider
from ecqa.scoring.rouge import Rouge

text = st.lists(st.sampled_from("abcd"), min_size=1, max_size=80).map(" ".join)


@given(text, text)
def test_rouge_equals_pycocoevalcaps(predicted, reference):
    score = Rouge().score([(predicted, reference)])[predicted, reference]
    assert score == pytest.approx(CocoRouge().calc_score([predicted], [reference]))


def test_cider_by_hand():
    # COCO has none of these words, so all n-grams weigh the same.
    pair = "zq1 zq2 zq3", "zq1 zq2"
    assert Cider().score([pair])[pair] == pytest.approx((2 / math.sqrt(6) + 1 / math.sqrt(2)) / 4)
    common, rare = ("a zq1", "a zq2"), ("zq3 zq1", "zq3 zq2")
    scores = Cider().score([common, rare])
    assert scores[common] < 0.001 < scores[rare]
    assert not any(Cider().score([("-5", "5"), ("1.6", "1 6"), ("1/2", "1:2")]).values())


@pytest.mark.parametrize(
    ("name", "cider", "rouge"),
    [
        ("xgp", 11.2, 40.3),
        ("dense-air-silver", 3.1, 20.7),
        ("bm25-air-silver", 2.8, 19.4),
        ("xgf-i", 20.3, 26.4),
        ("xgf-ii", 19.1, 25.8),
    ],
)
def test_the_authors_outputs(shared, name, cider, rouge):
    """OMCS's facts hold quotation marks, which only the authors' cleaning keeps."""
    protocol = "released" if name.endswith("silver") else "corrected"
    outputs = shared / "reference" / f"{name}.jsonl"
    [result] = ecqa.score(outputs, metrics=["cider", "rouge"], protocol=protocol)
    assert result.scores["cider"].value == pytest.approx(cider, abs=0.5)
    assert result.scores["rouge"].value == pytest.approx(rouge, abs=0.3)
