import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecqa.data.text import clean, clean_free_flow


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("  A well-lit ROOM,\n(indoors).", "a welllit room indoors"),
        ("Café, naïve; Москва 東京 हिन्दी", "café naïve москва 東京 हिन्दी"),
        ("Cafe\u0301", "café"),
        ("It\u2019s \u201cfine\u201d", 'it\'s "fine"'),
        ("<EOS> <BOP> <|endoftext|> [SEP] </s>", "eos bop endoftext sep s"),
    ],
)
def test_clean(raw, cleaned):
    assert clean(raw) == cleaned


def test_released_leaves_curly_quotes():
    assert clean("It\u2019s", "released") == "it\u2019s"


def test_free_flow_keeps_full_stops():
    assert clean_free_flow("One, two. Three!") == "one two. three"


@given(st.text())
def test_cleaning_twice_changes_nothing_and_leaves_one_line(text):
    assert clean(clean(text)) == clean(text)
    assert len(clean(text).splitlines()) <= 1
