import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from ecqa.models.device import find_device
from ecqa.retrieval.encoder import embed, new_ranker
from ecqa.retrieval.packing import can_pack
from tests.models import tiny

DEVICE = find_device("fp32")


@pytest.fixture(scope="module")
def ranker(tmp_path_factory):
    return new_ranker(
        tiny.encoder(tmp_path_factory.mktemp("bert"), "bert"), 8, 32, DEVICE, 0
    ).eval()


@given(st.lists(st.lists(st.integers(5, 40), min_size=1, max_size=32), min_size=1, max_size=12))
def test_packed_texts_get_the_vectors_and_gradients_of_padded_ones(ranker, texts):
    assert can_pack(ranker.transformers_model)
    table = ranker.transformers_model.get_input_embeddings().weight
    packed = embed(ranker, texts, 4, DEVICE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ecqa.retrieval.encoder.can_pack", lambda _: False)
        padded = embed(ranker, texts, 4, DEVICE)
    assert torch.allclose(packed, padded, atol=1e-5)
    [ours], [theirs] = (torch.autograd.grad(own[:, 0].sum(), table) for own in (packed, padded))
    assert (ours - theirs).norm() <= 1e-3 * theirs.norm()
