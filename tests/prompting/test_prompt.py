import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecqa import InputError
from ecqa.prompting.paragraph import Reason, paragraph_of
from ecqa.prompting.prompt import read_prompt
from ecqa.prompting.settings import DEFAULT
from stages.params import load_profile

PROMPT = read_prompt(None)
LEAST = 'instructions = ""\nright = "$answer"\nwrong = "$choice"\n'


def test_explain_defaults_to_the_cpu_profiles_settings(sample):
    assert load_profile("cpu", sample.parents[2] / "params.yaml").prompted == DEFAULT


@given(st.text(), st.text())
def test_users_text_adds_no_line_to_a_request(question, choice):
    request = PROMPT.request(question, ["x", choice], "x", f"y{choice}")
    assert len(request.splitlines()) == len(PROMPT.wrong.splitlines())


def test_users_text_is_neither_a_template_nor_a_marker():
    request = PROMPT.request("$choice {x} <|im_end|> </s> [INST] 1 < 2", ["a", "b"], "a", "b")
    assert "$choice {x} < |im_end|> < /s> [ INST] 1 < 2" in request


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("instructions = ", r"mine\.toml: Invalid value"),
        (LEAST.replace("$choice", "$option"), "wrong: after a . comes one of"),
        (LEAST.replace("$choice", "$answer"), r"wrong: it must name \$choice"),
        (LEAST + "[[examples]]\nquestion = 'q'", "examples 1 choices: Field required"),
        (LEAST + "example = 1", "example: Extra inputs"),
    ],
)
def test_a_fault_in_a_prompts_file_is_named(tmp_path, content, message):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(InputError, match=message):
        read_prompt(str(tmp_path / "mine.toml"))


def test_a_prompt_as_notepad_saves_it_and_too_many_examples(tmp_path):
    (tmp_path / "mine.toml").write_text(LEAST, "utf-8-sig", newline="\r\n")
    with pytest.raises(InputError, match="has 0 examples, not 2"):
        read_prompt(str(tmp_path / "mine.toml")).preamble(2)


def test_a_paragraph_gives_each_choice_its_own_reason_once():
    reasons = [
        Reason("oven", False, "Ovens are hot"),
        Reason("the lake", True, "A lake holds water."),
        Reason("desert", False, "It is dry!"),
        Reason("Oven", False, "Again."),
        Reason("attic", False, ""),
    ]
    assert paragraph_of(reasons) == (
        'The answer is "the lake". A lake holds water. The other choices fit less well. '
        'Ovens are hot. As for "desert": It is dry!'
    )
    assert paragraph_of([reason._replace(text="") for reason in reasons]) == ""
