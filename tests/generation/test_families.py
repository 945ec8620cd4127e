"""Each family either gives what transformers itself gives, or is refused by name."""

import re
from dataclasses import replace

import pytest
import torch
from transformers import AutoModelForCausalLM

from ecqa.errors import InputError
from ecqa.generation.continuation import Continuation
from ecqa.generation.decoding import decode_tokens
from ecqa.generation.examples import Example, Marker
from ecqa.generation.generator import load_generator
from ecqa.generation.loss import summed_loss
from ecqa.generation.packing import count_labels, pack
from ecqa.generation.settings import greedy
from ecqa.generation.templates import sentence_examples
from ecqa.generation.writer import Writer
from ecqa.models.device import find_device
from tests.models import tiny
from tests.models.tiny import WINDOW, WORKING

OPENING = (Marker.BOS, " question: where do the fish of the deep sea swim? The answer is")
EXAMPLES = [
    Example((), OPENING, (" a lake because",), (" fish swim in lakes", Marker.EOS)),
    Example((), OPENING, (" not a dry desert because",), (" it has no water", Marker.EOS)),
    Example((), (Marker.BOS, " birds"), (" can",), (" fly", Marker.EOS)),
    *sentence_examples(["a cat purrs", "dogs bark"]),
]


@pytest.fixture(scope="module", params=WORKING)
def family(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    return tiny.generator(folder, request.param, **WORKING[request.param])


def load(folder, training=False):
    return load_generator(folder, find_device("fp32"), training)


@pytest.mark.parametrize(("training", "targets_only"), [(True, True), (False, False)])
def test_packed_loss_and_its_gradient_equal_transformers_own(family, training, targets_only):
    generator = load(family, training)
    encoded = generator.encode(EXAMPLES)
    packs = pack(encoded, batch_size=12)
    assert [len(examples) for examples in packs] == [2, 1, 2]
    assert len(encoded[0].opening) > WINDOW

    expected = 0
    for example in encoded:
        tokens = torch.tensor([example.opening + example.prompt + example.target])
        labels = tokens.clone()
        labels[0, : len(example.opening + example.prompt) if targets_only else 0] = -100
        mean = generator.model(tokens, labels=labels).loss
        expected += mean * count_labels([example], targets_only)
    ours = summed_loss(generator, None, targets_only)(packs)
    assert ours.item() == pytest.approx(expected.item(), 1e-5)
    weights = list(generator.model.parameters())
    our_gradient, gradient = (
        torch.cat([part.flatten() for part in torch.autograd.grad(loss / 3, weights)])
        for loss in (ours, expected)
    )
    assert (our_gradient - gradient).norm() < 1e-4 * gradient.norm()


def test_greedy_decoding_equals_transformers_own(family):
    generator, examples = load(family), EXAMPLES[:3]
    barred = sorted(set(range(len(generator.tokenizer))) - set(generator.vocabulary))
    end = generator.token(Marker.EOS)
    outputs = decode_tokens(Writer(generator, "fp32"), [(0, e) for e in examples], greedy(8), 12)
    for encoded, ours in zip(generator.encode(examples), outputs, strict=True):
        prompt = torch.tensor([encoded.opening + encoded.prompt])
        theirs = generator.model.generate(
            prompt, max_new_tokens=12, do_sample=False, suppress_tokens=barred, eos_token_id=end
        )
        assert ours == [token for token in theirs[0, prompt.shape[1] :].tolist() if token != end]


@torch.no_grad()
def test_the_fastest_arithmetic_gives_nearly_the_same_logits(family):
    found = []
    for precision in ("fp32", "auto"):
        writer = Writer(load_generator(family, find_device(precision)), precision)
        with writer.device.autocast():
            hidden = Continuation(writer.generator, writer.generator.encode(EXAMPLES[:3])).hidden
            logits, tokens = writer.likeliest(hidden, len(writer.known))
        found.append(logits.float().gather(1, tokens.argsort(1)))
    assert (found[0] - found[1]).norm() < 0.1 * found[0].norm()


@pytest.mark.parametrize(
    ("name", "settings", "reason"),
    [
        (
            "qwen3_5_text",
            {"layer_types": ["linear_attention", "full_attention"]},
            "linear_attention layers",
        ),
        ("lfm2", {"layer_types": ["conv", "full_attention"]}, "conv layers"),
        ("gpt_neo", {"attention_types": [[["global", "local"], 1]]}, "window_size"),
        ("llama4_text", {"intermediate_size_mlp": 64}, "chunked_attention layers"),
        # It multiplies by the setting that Granite divides by.
        ("hyperclovax", {"logits_scaling": 2.0}, "training logits differ"),
        # Its positions are biases, which it derives from a mask of its own.
        ("bloom", {}, ""),
    ],
)
def test_a_family_that_would_run_wrongly_is_refused(tmp_path, name, settings, reason):
    folder = tiny.generator(tmp_path, name, **settings)
    refusal = (
        f"{re.escape(repr(folder))} won't load: this {name} model is not supported: .*{reason}"
    )
    with pytest.raises(InputError, match=refusal):
        load(folder)


def test_a_long_window_in_the_wrong_layers_does_not_slip_through(tmp_path):
    """Llama ignores this setting. Were it declared, ecqa would apply it, and must notice."""
    folder = tiny.generator(tmp_path, "llama", sliding_window=400)
    config_class = type(load(folder).model.config)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(InputError, match="logits differ"):
        patch.setattr(config_class, "sliding_window", None, raising=False)
        load(folder)


def test_a_cache_that_goes_wrong_is_refused_unless_we_trained_the_model(tmp_path, monkeypatch):
    folder = tiny.generator(tmp_path / "pretrained")
    load(folder).save(tmp_path / "ours")
    monkeypatch.setattr("ecqa.generation.continuation.Continuation.append", lambda *_: None)
    with pytest.raises(InputError, match="decoding logits differ"):
        load(folder)
    assert load(tmp_path / "ours").vocabulary


def test_a_model_without_its_output_layer_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no weights for lm_head\.weight"):
        load(tiny.encoder(tmp_path, "llama"))


@pytest.mark.parametrize("special", [True, False])
@pytest.mark.parametrize("known", [["<BOS>"], ["<EOS>"], ["<BOS>", "<BOP>"]])
def test_a_tokenizer_with_some_markers_gets_the_others(tmp_path, known, special):
    words = tiny.tokenizer()
    words.add_tokens(known, special_tokens=special)
    folder = tiny.generator(tmp_path, words=words)
    before = AutoModelForCausalLM.from_pretrained(folder).get_input_embeddings().weight
    generator = load(folder)
    tokens = [generator.token(marker) for marker in Marker]
    assert generator.tokenizer.convert_ids_to_tokens(tokens) == [m.value for m in Marker]

    after = generator.model.get_input_embeddings().weight
    start, end = generator.token(Marker.BOS), generator.token(Marker.EOS)
    assert torch.equal(after[start], before[start if "<BOS>" in known else words.bos_token_id])
    assert torch.equal(after[end], before[words.eos_token_id])
    assert end in generator.vocabulary
    [spelled] = generator.encode([replace(EXAMPLES[0], prompt=(" <BOS> <EOS> <BOP>",))])
    assert not set(tokens) & set(spelled.prompt)
