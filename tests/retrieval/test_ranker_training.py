import numpy as np
import pytest
import torch

from ecqa.digests import digest
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import find_device
from ecqa.models.settings import Schedule
from ecqa.retrieval.encoder import encode, encode_to_shards, load_encoder, new_ranker
from ecqa.retrieval.training import Pair, mnr_loss, train_ranker
from ecqa.retrieval.vectors import shard_path, vectors_by_text
from tests.models import tiny


def test_a_property_that_is_also_gold_is_no_negative():
    vectors = torch.tensor([[1.0, 0], [1, 0]])
    both = frozenset("ab")
    assert mnr_loss(vectors, vectors, [Pair("q", "a", both), Pair("q", "b", both)]) == 0
    rivals = [Pair("q", "a", frozenset("a")), Pair("r", "b", frozenset("b"))]
    assert mnr_loss(vectors, vectors, rivals) == pytest.approx(np.log(2))


def test_a_trained_ranker_learns_and_opens_in_sentence_transformers(sample_tuples, tmp_path):
    device, tuples = find_device("fp32"), sample_tuples.head(30)
    ranker = new_ranker(tiny.encoder(tmp_path / "pretrained"), 64, 32, device, 0)
    checkpoint = Checkpoint(tmp_path, "key", interval_seconds=0)
    history = train_ranker(
        ranker,
        tuples,
        tuples,
        Schedule(epochs=2, batch_size=20, learning_rate=1e-3, warmup_steps=0),
        device,
        0,
        checkpoint,
    )
    assert history.val_losses[1] < history.val_losses[0]

    ranker.save(str(tmp_path / "ranker"), create_model_card=False)
    assert not [path for path in tmp_path.rglob("*") if path.suffix in (".bin", ".pt", ".pkl")]
    texts = ["a much longer sentence about a cat on a mat", "a cat", "café"]
    [(_, ours)] = encode(ranker, texts, device)
    theirs = load_encoder(tmp_path / "ranker", device).encode(texts, normalize_embeddings=True)
    assert ours.shape == (3, 64)
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_encoding_resumes_from_its_shards(tmp_path, monkeypatch, capsys):
    class Dying(Checkpoint):
        def save(self, state):
            if len(state[1]) == 3:
                raise KeyboardInterrupt
            super().save(state)

    monkeypatch.setattr("ecqa.retrieval.encoder.BLOCK_ROWS", 4)
    device, texts = find_device("fp32"), [f"{n} cats" for n in range(14)]
    encoder = load_encoder(tiny.encoder(tmp_path / "pretrained"), device)
    whole = encode_to_shards(encoder, texts, device, Checkpoint(tmp_path / "whole", "key"))
    with pytest.raises(KeyboardInterrupt):
        encode_to_shards(encoder, texts, device, Dying(tmp_path / "killed", "key"))
    resumed = encode_to_shards(encoder, texts, device, Checkpoint(tmp_path / "killed", "key"))
    assert "Resuming after 8 of 14" in capsys.readouterr().err
    assert digest(resumed) == digest(whole)
    assert list(vectors_by_text(resumed)) == texts

    shard_path(resumed, 1).write_bytes(b"PAR1")
    mended = encode_to_shards(encoder, texts, device, Checkpoint(tmp_path / "killed", "key"))
    assert "is damaged; starting afresh" in capsys.readouterr().err
    assert digest(mended) == digest(whole)

    fewer = encode_to_shards(encoder, texts[:3], device, Checkpoint(tmp_path / "killed", "other"))
    assert list(vectors_by_text(fewer)) == texts[:3]
