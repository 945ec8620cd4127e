"""What all loaders have in common."""

import shutil
from functools import partial

import pytest
import torch
from huggingface_hub import constants
from sentence_transformers import SentenceTransformer
from transformers import AutoModel, modeling_utils

from ecqa.answering.answerer import load_answerer
from ecqa.errors import InputError
from ecqa.generation.generator import load_generator
from ecqa.models.device import Device, find_device
from ecqa.models.hub import revision
from ecqa.prompting.weights import load_in_floats
from ecqa.retrieval.encoder import load_encoder, new_ranker
from ecqa.scoring.accept.network import load_nli
from ecqa.scoring.sts import Sts
from ecqa.scoring.sts_network import load_sts
from tests.models import tiny

NAME, PINNED, NEWEST = "owner/model", "1" * 40, "2" * 40


class AsOnCuda(Device):
    fastest_attention = Device(torch.device("cuda"), torch.float32).fastest_attention


@pytest.mark.parametrize(
    ("family", "attention"), [("bert", "sdpa"), ("mpnet", "eager"), ("deberta-v2", "eager")]
)
def test_on_cuda_an_encoder_gets_fused_attention_only_if_it_has_it(tmp_path, family, attention):
    folder, device = tiny.encoder(tmp_path, family), AsOnCuda(torch.device("cpu"), torch.float32)
    for model in (new_ranker(folder, 8, 32, device, 0), load_answerer(folder, device).model):
        assert model.config._attn_implementation == attention


@pytest.mark.parametrize(("family", "attention"), [("gpt2", "sdpa"), ("gemma2", "eager")])
def test_on_cuda_a_generator_gets_fused_attention_only_if_it_has_it(tmp_path, family, attention):
    folder, device = tiny.generator(tmp_path, family), AsOnCuda(torch.device("cpu"), torch.float32)
    for training in (True, False):
        assert (
            load_generator(folder, device, training).model.config._attn_implementation == attention
        )


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a folder in the hub's cache as an old revision. Every file of the newest is broken."""
    repository = tmp_path / "hub" / "models--owner--model"
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(repository.parent))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    def publish(folder):
        shutil.move(folder, repository / "snapshots" / PINNED)
        newest = shutil.copytree(
            repository / "snapshots" / PINNED, repository / "snapshots" / NEWEST
        )
        optional = ["modules.json", "adapter_config.json", "output_vocabulary.json"]
        for file in [*newest.rglob("*.*"), *map(newest.joinpath, optional)]:
            file.write_text("broken")
        (repository / "refs").mkdir()
        (repository / "refs" / "main").write_text(NEWEST)
        (repository / "refs" / "v1").write_text(PINNED)

    return publish


def sentence_encoder(folder):
    SentenceTransformer(tiny.encoder(folder)).save(str(folder), create_model_card=False)
    return folder


def ranker(name, device):
    return new_ranker(name, 8, 32, device, 0)


def sts(name, device):
    return Sts(name, "fp32").load()


@pytest.mark.parametrize(
    ("make", "load"),
    [
        (tiny.generator, load_generator),
        (tiny.encoder, load_answerer),
        (tiny.encoder, ranker),
        (sentence_encoder, ranker),
        (sentence_encoder, load_encoder),
        (tiny.cross_encoder, sts),
    ],
)
def test_every_file_of_a_pinned_model_comes_from_its_revision(tmp_path, publish, make, load):
    publish(make(tmp_path / "model"))
    for pin in (PINNED, "v1"):
        assert load(f"{NAME}@{pin}", find_device())
        assert revision(f"{NAME}@{pin}") == PINNED[:12]
    for other in (NAME, f"{NAME}@{'3' * 40}"):
        with pytest.raises(InputError, match=f"'{other}' won't load"):
            load(other, find_device())


@pytest.mark.parametrize(
    ("make", "start", "load"),
    [
        (tiny.generator, load_generator, load_generator),
        (tiny.encoder, load_answerer, load_answerer),
        (sentence_encoder, ranker, load_encoder),
    ],
)
def test_a_saved_model_does_not_depend_on_the_hub(tmp_path, publish, make, start, load):
    publish(make(tmp_path / "model"))
    model, folder = start(f"{NAME}@{PINNED}", find_device()), tmp_path / "saved@home"
    model.save(*([str(folder), None, False] if load is load_encoder else [folder]))
    shutil.rmtree(constants.HF_HUB_CACHE)
    before, after = (
        getattr(m, "model", m).parameters() for m in (model, load(folder, find_device()))
    )
    assert all(torch.equal(*weights) for weights in zip(before, after, strict=True))


def test_a_published_generator_keeps_its_vocabulary(tmp_path, publish):
    generator = load_generator(tiny.generator(tmp_path / "pretrained"), find_device())
    generator.vocabulary = [3, 4]
    generator.save(tmp_path / "tuned")
    publish(tmp_path / "tuned")
    assert load_generator(f"{NAME}@{PINNED}", find_device()).vocabulary == [3, 4]


@pytest.mark.parametrize(
    ("make", "load"),
    [
        (tiny.generator, load_generator),
        (tiny.generator, load_in_floats),
        (tiny.encoder, load_answerer),
        (tiny.encoder, ranker),
        (sentence_encoder, load_encoder),
        (tiny.cross_encoder, load_sts),
        (partial(tiny.cross_encoder, family="deberta-v2", relative_attention=True), load_nli),
    ],
)
def test_no_model_takes_kernels_from_the_hub(tmp_path, monkeypatch, make, load):
    folder, kernelized = str(make(tmp_path)), []
    monkeypatch.setattr(modeling_utils, "kernelize", lambda model, **_: kernelized.append(model))
    load(folder, find_device("fp32"))
    assert not kernelized
    # The caller's own models keep theirs.
    assert [AutoModel.from_pretrained(folder)] == kernelized
