import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from ecqa import Explainer, InputError
from ecqa.explaining.asked import question_of
from ecqa.locations import cache_folder
from ecqa.prompting import sharing
from ecqa.prompting.language_model import Preamble, ask
from ecqa.prompting.local import LocalModel
from tests.models import tiny

PREAMBLE = Preamble("Say where.", (("a bird", "in a tree"), ("a book", "on a shelf")))
QUESTIONS = [
    ["fish swim in a lake", "fish swim in the deep sea", "fish swim"],
    ["a cat"],
    ["dogs bark at night", "water is wet"],
]
APART = {"bloom": {}, "lfm2": {"layer_types": ["conv", "full_attention"]}}


def replies(model, questions=QUESTIONS):
    return dict(model.replies(PREAMBLE, questions, lambda *_: None))


@pytest.mark.parametrize("family", [*tiny.WORKING, *APART])
def test_replies_are_those_of_transformers_own_decoding(family, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sharing, "_TOKENS_AT_ONCE", 7)
    monkeypatch.setitem(sharing._QUESTIONS_AT_ONCE, "cpu", 2)
    folder = tiny.generator(tmp_path, family, **(tiny.WORKING | APART)[family])
    model, words = LocalModel(folder, 6, "fp32"), AutoTokenizer.from_pretrained(folder)
    ours = replies(model)
    assert ("which is slow" in capsys.readouterr().err) == (family in APART)
    theirs = AutoModelForCausalLM.from_pretrained(folder, attn_implementation="eager")
    assert len(ours) == 6
    for request, reply in ours.items():
        prompt = model.prompt(PREAMBLE, request)
        assert len(prompt) > tiny.WINDOW
        given = torch.tensor([prompt])
        written = theirs.generate(given, attention_mask=torch.ones_like(given), max_new_tokens=6)
        text = words.decode(written[0, len(prompt) :], skip_special_tokens=True)
        assert reply.text == text.lstrip().partition("\n")[0]


def test_a_reply_depends_on_neither_its_batch_nor_what_was_kept(tmp_path, empty_cache, capsys):
    empty_cache()
    folder = tiny.generator(tmp_path / "model", "llama", num_key_value_heads=1)
    together = replies(LocalModel(folder, 30))
    capsys.readouterr()
    again = LocalModel(folder, 30)
    assert together == {k: v for own in QUESTIONS for k, v in replies(again, [own]).items()}
    assert "Converting" not in capsys.readouterr().err
    assert len(list((cache_folder() / "examples").iterdir())) == 1


def test_a_stopped_run_resumes(tmp_path, monkeypatch):
    monkeypatch.setitem(sharing._QUESTIONS_AT_ONCE, "cpu", 1)
    model, seen = LocalModel(tiny.generator(tmp_path, "llama"), 3), set()

    def stop(request, _):
        if request in QUESTIONS[2]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ask(model, PREAMBLE, QUESTIONS, stop)
    assert len(ask(model, PREAMBLE, QUESTIONS, lambda request, _: seen.add(request))) == 6
    assert seen == set(QUESTIONS[2])


def test_what_does_not_fit_the_model_is_refused(tmp_path):
    model = LocalModel(tiny.generator(tmp_path, "gpt2"), 6)
    with pytest.raises(InputError, match=r"takes 512 tokens.*the question 'fish fish"):
        replies(model, [["a cat"], ["fish " * 600]])


def test_a_real_model_explains_with_nothing_trained_and_shows_its_drafts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    explainer, drafts = Explainer(model="HuggingFaceTB/SmolLM2-135M-Instruct", examples=3), []
    question = question_of("Where do fish live?", ["lake", "desert"], "lake")
    [explained] = explainer.explain_all([question], lambda *draft: drafts.append(draft))
    assert explained.systems == ["xgp-prompted", "xgf-prompted"]
    lake, desert = (choice.properties[0].text for choice in explained.choices)
    assert (lake[0].isupper(), lake[-1], "water" in lake) == (True, ".", True)
    assert lake in explained.explanation
    of_desert = [text for _, label, text in drafts if label == "B"]
    assert len(set(of_desert)) > 5
    assert all(desert.startswith(text) for text in of_desert)
