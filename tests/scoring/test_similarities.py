import math
from itertools import pairwise

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pycocoevalcap.rouge.rouge import Rouge as CocoRouge

import ecqa
from ecqa.errors import InputError
from ecqa.scoring.cider import Cider
from ecqa.scoring.rouge import Rouge
from ecqa.scoring.sts import Sts

STS_MODEL = "cross-encoder/stsb-distilroberta-base"
text = st.lists(st.sampled_from("abcd"), min_size=1, max_size=80).map(" ".join)


@pytest.fixture(scope="module")
def pairs(sample_tuples):
    texts = sample_tuples["references"].explode().to_list()[:61]
    return [*pairwise(texts), (texts[0], texts[0])]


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


def test_sts_equals_the_cross_encoder(pairs):
    from sentence_transformers import CrossEncoder

    ours = Sts(STS_MODEL, "fp32").score(pairs[-8:])
    expected = CrossEncoder(STS_MODEL).predict(pairs[-8:])
    assert [ours[pair] for pair in pairs[-8:]] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("precision", ["auto", "fp32"])
def test_sts_does_not_depend_on_the_batch(pairs, empty_cache, precision):
    sts, threads = Sts(STS_MODEL, precision), torch.get_num_threads()
    together = sts.score(pairs)
    # Only in bf16 are batches filled to a fixed shape, which makes the scores equal to the bit.
    rounding = 0 if "bfloat16" in sts.signature else 1e-5
    empty_cache()
    for part in (pairs[:1], pairs[5::7]):
        expected = {pair: together[pair] for pair in part}
        assert sts.score(part) == pytest.approx(expected, rel=0, abs=rounding)
    assert torch.get_num_threads() == threads


def test_sts_refuses_a_model_without_a_trained_score():
    with pytest.raises(InputError, match="not a cross-encoder"):
        Sts("sentence-transformers/all-MiniLM-L6-v2", "auto").load()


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
    [result] = ecqa.score(shared / "reference" / f"{name}.jsonl", metrics=["cider", "rouge"])
    assert result.scores["cider"].value == pytest.approx(cider, abs=0.5)
    assert result.scores["rouge"].value == pytest.approx(rouge, abs=0.5)
