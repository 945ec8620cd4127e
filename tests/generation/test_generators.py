import random
from dataclasses import replace

import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from ecqa.generation.continuation import Continuation
from ecqa.generation.decoding import decode, decode_tokens
from ecqa.generation.examples import Example, Marker
from ecqa.generation.generator import load_generator
from ecqa.generation.loss import summed_loss
from ecqa.generation.packing import batches_of, pack
from ecqa.generation.predictions import properties_table
from ecqa.generation.sampling import largest, sample
from ecqa.generation.settings import Recipe, Sampling
from ecqa.generation.templates import free_flow_examples, property_examples
from ecqa.generation.tuning import fine_tune, tokens_in
from ecqa.generation.writer import Writer
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import find_device
from ecqa.models.settings import Schedule
from tests.models import tiny

SAMPLED = Sampling(top_k=5, top_p=0.9, temperature=1.0, batch_size=32)
GREEDY = SAMPLED.model_copy(update={"top_k": 1})


@pytest.fixture(scope="module")
def examples(sample_tuples):
    return property_examples(sample_tuples.head(20))


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    return tiny.generator(tmp_path_factory.mktemp("pretrained"), max_position_embeddings=1024)


@pytest.fixture(scope="module")
def untuned(pretrained):
    return load_generator(pretrained, find_device("fp32"))


@pytest.fixture(scope="module")
def tuned(pretrained, examples, tmp_path_factory):
    """Has learnt the first five examples by heart, and been saved and loaded."""
    folder, device = tmp_path_factory.mktemp("tuned"), find_device("fp32")
    generator = load_generator(pretrained, device, training=True)
    recipe, schedule = (
        Recipe(vocabulary="seen", loss="targets", dropout=False, frozen_layers=0),
        Schedule(epochs=60, batch_size=5, learning_rate=2e-2, warmup_steps=2),
    )
    fine_tune(generator, examples[:5], examples[:5], recipe, schedule, 0, Checkpoint(folder, ""))
    generator.save(folder)
    return load_generator(folder, device)


def written(generator, examples, sampling, tmp_path, seed=0):
    jobs = [(seed, example) for example in examples]
    return decode(Writer(generator, "fp32"), jobs, sampling, 80, Checkpoint(tmp_path, "key"))


def spelled(generator, example):
    [tokens] = generator.encode([example])
    return generator.tokenizer.decode(tokens.opening + tokens.prompt + tokens.target)


def test_templates(untuned):
    row = {"id": "q", "choice": "A", "question": "why", "choice_text": "x", "correct": False}
    [example] = property_examples(pl.DataFrame([{**row, "references": ["p", "r"]}]))
    assert spelled(untuned, example) == (
        "<BOS> question: why The answer is not x because<BOP> p<EOP><BOP> r<EOP><EOS>"
    )
    row = {"id": "q", "question": "why", "choices": ["x", "y"], "answer_text": "y"}
    table = pl.DataFrame([{**row, "reference": "f."}])
    [example] = free_flow_examples(table, {"q": [["p", "r"], [], ["s"]]})
    assert spelled(untuned, example) == (
        "<BOS> p r. s. question: why The options are x, y. The best answer is y because f.<EOS>"
    )


def test_text_that_spells_a_marker_stays_text(untuned):
    text = " a <EOS> <BOP> </s> café 東京"
    [encoded] = untuned.encode([Example(("q",), (), (text,), ())])
    assert not {*map(untuned.token, Marker), untuned.tokenizer.eos_token_id} & set(encoded.prompt)
    assert untuned.texts(encoded.prompt) == [text]


def test_an_overlong_prompt_keeps_its_end_and_is_counted(untuned, capsys):
    example = Example(("q",), (), (Marker.BOS, " word" * 2000 + " because"), ())
    [encoded] = untuned.encode([example], room=100)
    assert len(encoded.prompt) == 924
    assert encoded.prompt[0] == untuned.token(Marker.BOS)
    assert untuned.texts(encoded.prompt)[0].endswith(" word because")
    assert "1 of 1 texts were cut" in capsys.readouterr().err


@pytest.mark.parametrize("batch_size", [1, 3, 10, 500])
def test_every_example_is_in_one_batch(untuned, sample_tuples, batch_size):
    encoded = untuned.encode(property_examples(sample_tuples))
    batches = batches_of(pack(encoded, batch_size), batch_size, random.Random(0))
    batched = [example for batch in batches for examples in batch for example in examples]
    assert sorted(map(repr, batched)) == sorted(map(repr, encoded))


def test_a_tuned_model_writes_what_it_learnt(tuned, examples, sample_tuples, tmp_path):
    table = properties_table(written(tuned, examples[:5], GREEDY, tmp_path))
    assert table["properties"].to_list() == sample_tuples["references"].to_list()[:5]


@pytest.mark.parametrize("sampling", [GREEDY, SAMPLED])
def test_batched_decoding_equals_one_at_a_time(tuned, examples, sampling, tmp_path):
    batched = written(tuned, examples, sampling, tmp_path)
    assert batched == [written(tuned, [example], sampling, tmp_path)[0] for example in examples]
    assert len({len(str(texts)) for _, _, texts in batched}) > 3


def test_a_real_model_decodes_as_transformers_does_and_keeps_its_loss_in_bf16(examples):
    generator = load_generator("distilbert/distilgpt2", find_device("fp32"))
    plain = replace(examples[0], prompt=examples[0].prompt[:-1])
    [encoded] = generator.encode([plain])
    prompt = torch.tensor([encoded.opening + encoded.prompt])
    theirs = generator.model.generate(prompt, max_new_tokens=5, do_sample=False)
    ours = decode_tokens(Writer(generator, "fp32"), [(0, plain)], GREEDY, 5)
    assert ours == theirs[:, -5:].tolist()

    # Its logits lie near -100, where bf16 would blur them.
    rounded = replace(generator, device=replace(generator.device, dtype=torch.bfloat16))
    vocabulary = sorted(tokens_in(generator.encode(examples)))
    with torch.no_grad():
        exact, rough = (
            summed_loss(g, vocabulary, False)([[encoded]]) for g in (generator, rounded)
        )
    assert rough.item() == pytest.approx(exact.item(), 0.01)


def test_seeds_give_different_runs(untuned, examples, tmp_path):
    first, second = (written(untuned, examples[:1], SAMPLED, tmp_path, seed) for seed in (0, 1))
    assert first[0][2] != second[0][2]


def test_sampling_follows_the_prompts_text_and_not_its_key(untuned, examples):
    example = examples[0]
    twins = [example, replace(example, key=("other",), target=())]
    (_, _, first), (_, _, second) = decode(
        Writer(untuned, "fp32"), [(0, e) for e in twins], SAMPLED, 12
    )
    assert first == second


def test_decoding_resumes(tuned, examples, tmp_path, capsys):
    class Dying(Checkpoint):
        def save_if_due(self, state):
            super().save_if_due(state)
            raise KeyboardInterrupt

    sampling = SAMPLED.model_copy(update={"batch_size": 8})
    whole = written(tuned, examples, sampling, tmp_path)
    with pytest.raises(KeyboardInterrupt):
        decode(
            Writer(tuned, "fp32"),
            [(0, e) for e in examples],
            sampling,
            80,
            Dying(tmp_path, "key", 0),
        )
    assert written(tuned, examples, sampling, tmp_path) == whole
    assert "Resuming after 8 of 20" in capsys.readouterr().err


def test_top_p_keeps_the_token_that_crosses_it():
    logits = torch.tensor([0.05, 0.6, 0.03, 0.32]).log().expand(920, 4)
    chosen = sample(logits, (torch.arange(920) + 0.5) / 920, SAMPLED)
    assert chosen.bincount().tolist() == [0, 600, 0, 320]


@given(st.integers(0, 99), st.integers(1, 1500), st.integers(1, 300))
def test_the_last_draw_falls_on_the_kth_best(seed, width, k):
    logits = torch.randperm(width, generator=torch.Generator().manual_seed(seed))[None] / width
    chosen = sample(
        logits, torch.ones(1), Sampling(top_k=k, top_p=1.0, temperature=1.0, batch_size=1)
    )
    assert chosen == logits.argsort(descending=True)[0, min(k, width) - 1]


@given(st.integers(1, 300), st.integers(1, 400), st.integers(0, 99))
def test_the_search_by_blocks_finds_what_topk_finds(width, count, seed):
    logits = torch.randperm(3 * width, generator=torch.Generator().manual_seed(seed)).view(3, -1)
    theirs = logits.float().topk(min(count, width))
    assert all(map(torch.equal, largest(logits.float(), count), theirs, strict=True))


@pytest.mark.skipif(not find_device().infers_in_int8("auto"), reason="int8 needs an x86 CPU")
@torch.no_grad()
def test_8_bits_keep_a_real_models_odds_despite_its_outsized_dimensions(examples):
    odds = []
    for precision in ("fp32", "auto"):
        writer = Writer(load_generator("distilbert/distilgpt2", find_device(precision)), precision)
        plain = writer.generator.encode([replace(e, prompt=e.prompt[:-1]) for e in examples])
        with writer.device.autocast():
            hidden = Continuation(writer.generator, plain).hidden
            logits, tokens = writer.likeliest(hidden, len(writer.known))
        odds.append(logits.float().log_softmax(1).gather(1, tokens.argsort(1)))
    divergence = (odds[0].exp() * (odds[0] - odds[1])).sum(1).mean()
    assert 1e-5 < divergence < 0.01


def test_prompts_read_in_parts_give_the_same_texts(tuned, examples, tmp_path, monkeypatch):
    whole = written(tuned, examples, GREEDY, tmp_path)
    monkeypatch.setattr("ecqa.generation.continuation._TOKENS_AT_ONCE", {"cpu": 30, "cuda": 30})
    assert written(tuned, examples, GREEDY, tmp_path) == whole
