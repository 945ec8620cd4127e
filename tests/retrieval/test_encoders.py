"""An encoder is run as sentence-transformers itself runs it, or is refused by name."""

import numpy as np
import pytest
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from ecqa.errors import InputError
from ecqa.models.device import find_device
from ecqa.retrieval.encoder import encode_all, load_encoder, new_ranker
from tests.models import tiny

TEXTS = ["a much longer sentence about a cat on a mat", "a cat", "café"]
PROMPTED = {"prompts": {"any": "the meaning of: "}, "default_prompt_name": "any"}


def saved(folder, family="bert", pooling="mean", include_prompt=True, after=(), **options):
    parts = [
        modules.Transformer(tiny.encoder(folder / "bare", family)),
        modules.Pooling(32, pooling, include_prompt),
        *after,
    ]
    SentenceTransformer(modules=parts, **options).save(
        str(folder / "whole"), create_model_card=False
    )
    return str(folder / "whole")


def own_vectors(folder):
    return SentenceTransformer(str(folder)).encode(TEXTS, normalize_embeddings=True)


@pytest.mark.parametrize(
    "settings",
    [
        {"pooling": "cls", "after": [modules.Normalize()]},
        {"pooling": "lasttoken", "family": "qwen3"},
        {"pooling": ("max", "mean")},
        {"after": [modules.Dense(32, 8)]},
        {"family": "mpnet"},
        PROMPTED,
        {"include_prompt": False, **PROMPTED},
    ],
    ids=["cls", "last token", "two poolings", "dense", "mpnet", "prompt", "unpooled prompt"],
)
def test_word_vectors_and_rankers_keep_an_encoders_pooling_and_prompt(tmp_path, settings):
    folder, device = saved(tmp_path, **settings), find_device("fp32")
    expected = own_vectors(folder)
    words = encode_all(load_encoder(folder, device), device, TEXTS)
    np.testing.assert_allclose(words, expected, atol=1e-5)

    ranker = new_ranker(folder, 16, 64, device, 0)
    beneath = SentenceTransformer(
        modules=list(ranker)[:-1],
        prompts=ranker.prompts,
        default_prompt_name=ranker.default_prompt_name,
    )
    np.testing.assert_allclose(encode_all(beneath, device, TEXTS), expected, atol=1e-5)
    ranker.save(str(tmp_path / "ranker"), create_model_card=False)
    trained_on = encode_all(ranker, device, TEXTS)
    np.testing.assert_allclose(trained_on, own_vectors(tmp_path / "ranker"), atol=1e-5)


def test_an_encoder_without_pooling_is_pooled_by_the_mean(tmp_path):
    assert new_ranker(tiny.encoder(tmp_path), 16, 64, find_device(), 0)[1].pooling_mode == "mean"


def test_word_vectors_are_truncated_as_the_encoder_asks(tmp_path):
    folder, device = saved(tmp_path, truncate_dim=8), find_device("fp32")
    assert encode_all(load_encoder(folder, device), device, TEXTS).shape == (3, 8)
    assert encode_all(new_ranker(folder, 16, 64, device, 0), device, TEXTS).shape == (3, 16)


def test_a_prompt_for_queries_alone_serves_word_vectors_but_no_ranker(tmp_path):
    folder, device = saved(tmp_path, prompts={"query": "query: "}), find_device("fp32")
    words = encode_all(load_encoder(folder, device), device, TEXTS)
    np.testing.assert_allclose(words, own_vectors(folder), atol=1e-5)
    with pytest.raises(InputError, match="whole' won't load: it has prompts for queries"):
        new_ranker(folder, 16, 64, device, 0)


def test_an_encoder_that_would_run_wrongly_is_refused_unless_we_trained_it(tmp_path):
    device, ranker = find_device(), str(tmp_path / "ranker")
    # These options reach the tokenizer only through the library's own preprocessing.
    options = {"text": {"add_special_tokens": False}}
    first = modules.Transformer(tiny.encoder(tmp_path / "bare"), processing_kwargs=options)
    encoder = SentenceTransformer(modules=[first, modules.Pooling(32)])
    encoder.save(folder := str(tmp_path / "odd"), create_model_card=False)
    refusal = "odd' won't load: this bert model is not supported: ecqa's vectors differ"
    with pytest.raises(InputError, match=refusal):
        load_encoder(folder, device)
    with pytest.raises(InputError, match=refusal):
        new_ranker(folder, 16, 64, device, 0)

    ours = new_ranker(str(tmp_path / "bare"), 16, 64, device, 0)
    ours[0].processing_kwargs = options
    ours.save(ranker, create_model_card=False)
    assert load_encoder(ranker, device)[0].processing_kwargs == options


def test_an_encoder_without_a_transformer_is_refused(tmp_path):
    table = modules.StaticEmbedding(tiny.tokenizer(), embedding_dim=8)
    SentenceTransformer(modules=[table]).save(str(tmp_path), create_model_card=False)
    with pytest.raises(InputError, match="starts with a StaticEmbedding"):
        load_encoder(tmp_path, find_device())
