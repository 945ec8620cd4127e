import subprocess
import sys
from itertools import pairwise

import pytest
import torch
from sentence_transformers import CrossEncoder

from ecqa.errors import InputError
from ecqa.models.device import Device
from ecqa.scoring.sts import Sts
from ecqa.scoring.sts_network import load_sts
from tests.models import tiny

CPU = torch.device("cpu")
REAL = "cross-encoder/stsb-distilroberta-base"


@pytest.fixture(scope="module")
def pairs(sample_tuples):
    texts = sample_tuples["references"].explode().to_list()[:61]
    return [*pairwise(texts), (texts[0], texts[0])]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny.cross_encoder(tmp_path_factory.mktemp("sts"))


def regressor(folder, family, offset, **options):
    """Its logits lie near `offset`, and are its scores."""
    bare = tiny.cross_encoder(folder / "bare", family)
    encoder = CrossEncoder(bare, activation_fn=torch.nn.Identity(), **options)
    *_, weight, bias = encoder.parameters()
    weight.detach().mul_(0.02)
    bias.detach().fill_(offset)
    encoder.save(str(folder / "whole"), create_model_card=False)
    return str(folder / "whole")


def assert_equal_to_the_cross_encoder(name, pairs):
    ours, expected = Sts(name, "fp32").score(pairs), CrossEncoder(name).predict(pairs)
    assert [ours[pair] for pair in pairs] == pytest.approx(expected.clip(0, 1), abs=1e-5)


def test_a_real_model_scores_as_its_cross_encoder_does(pairs):
    assert_equal_to_the_cross_encoder(REAL, pairs[-4:])


def test_a_real_model_scores_nearly_the_same_in_the_fastest_arithmetic(pairs):
    fast, exact = (Sts(REAL, precision).score(pairs[-8:]) for precision in ("auto", "fp32"))
    assert fast == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize(("family", "offset"), [("bert", 0.5), ("deberta-v2", 0.5), ("roberta", 1)])
def test_a_models_own_activation_is_used(tmp_path, pairs, family, offset):
    assert_equal_to_the_cross_encoder(regressor(tmp_path, family, offset), pairs)


def test_an_activation_named_the_old_way_is_used(tmp_path, pairs):
    old_way = {"sbert_ce_default_activation_function": "torch.nn.modules.activation.Hardsigmoid"}
    assert_equal_to_the_cross_encoder(tiny.cross_encoder(tmp_path, **old_way), pairs)


def test_scores_beyond_0_and_1_are_refused(tmp_path):
    with pytest.raises(InputError, match="whole' won't load: its scores do not lie between 0 and"):
        Sts(regressor(tmp_path, "bert", 5), "auto").load()


def test_a_model_that_would_run_wrongly_is_refused(tmp_path):
    prompted = {"prompts": {"any": "the meaning of: "}, "default_prompt_name": "any"}
    with pytest.raises(InputError, match="bert model is not supported: ecqa's scores differ"):
        Sts(regressor(tmp_path, "bert", 0.5, **prompted), "fp32").load()


@pytest.mark.parametrize("make", [tiny.encoder, lambda at: tiny.cross_encoder(at, num_labels=3)])
def test_a_model_without_one_trained_score_is_refused(tmp_path, make):
    with pytest.raises(InputError, match="not a cross-encoder"):
        Sts(make(tmp_path), "auto").load()


# Only in bf16 are batches filled to a fixed shape, which makes the scores equal to the bit.
@pytest.mark.parametrize(
    ("dtype", "rounding"), [(torch.bfloat16, 0), (torch.float32, 1e-5), (torch.int8, 1e-5)]
)
def test_a_score_does_not_depend_on_the_batch(model, pairs, dtype, rounding):
    if dtype == torch.int8 and not Device(CPU, dtype).infers_in_int8("auto"):
        pytest.skip("int8 needs an x86 processor")
    threads, score = torch.get_num_threads(), load_sts(model, Device(CPU, dtype))
    together = dict(score(pairs))
    for part in (pairs[:1], pairs[5::7]):
        expected = {pair: together[pair] for pair in part}
        assert dict(score(part)) == pytest.approx(expected, rel=0, abs=rounding)
    assert torch.get_num_threads() == threads


def test_an_overlong_pair_is_cut_and_counted(model, capsys):
    assert len(Sts(model, "auto").score([("fish " * 600, "a lake"), ("fish", "a lake")])) == 2
    assert "1 of 2 pairs were cut" in capsys.readouterr().err


def test_cached_pairs_need_no_torch(model):
    [score] = Sts(model, "auto").score([("a", "b")]).values()
    script = (
        "import sys; from ecqa.scoring.sts import Sts;"
        "[score] = Sts(sys.argv[1], 'auto').score([('a', 'b')]).values();"
        "print(score, 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, model], text=True)
    assert printed.split() == [str(score), "False"]
