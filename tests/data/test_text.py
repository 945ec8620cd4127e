import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecqa.data.text import clean, clean_free_flow, split_at_full_stops


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("  A well-lit ROOM,\n(indoors).", "a well lit room indoors"),
        ("Café, naïve; Москва 東京 हिन्दी", "café naïve москва 東京 हिन्दी"),
        ("Cafe\u0301", "café"),
        ("It\u2019s \u201cfine\u201d, 'so' \"sock\"s", "it's fine so socks"),
        ("<EOS> <BOP> <|endoftext|> [SEP] </s>", "eos bop endoftext sep s"),
        ("The U.S.A. has crab,shrimp and/or cod.It is", "the usa has crab shrimp and or cod it is"),
        ("\u2705 light\u2014not dark \u2192 yes -> so\u200b", "light not dark yes so"),
        ("[Torches](https://example.org) are <b>lamps</b>&nbsp;too", "torches are lamps too"),
        ("[torch]: light", "torch light"),
        ("**2.** Boats float", "boats float"),
        ("(b) Boats float", "boats float"),
        ("E. coli is small", "e coli is small"),
        ("1984. It was cold", "1984 it was cold"),
        ("16.", "16"),
    ],
)
def test_clean(raw, cleaned):
    assert clean(raw) == cleaned


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("It is -5, (\u22125) or \u20135.", "it is -5 -5 or -5"),
        ("-5 is cold", "-5 is cold"),
        ("1.6 km, .5 l and 1,6 m", "1.6 km 0.5 l and 1,6 m"),
        ("1/2 or ½ at 2:30", "1/2 or ½ at 2:30"),
        ("1,000 of 5\u20136 or 5 - 6", "1000 of 5-6 or 5-6"),
        ("4.5% of -$5 at 20°C", "4.5% of -$5 at 20°c"),
        ("2*3*4 = 24, 2^3 + 1e-5", "2\u00d73\u00d74 = 24 2^3 + 1e-5"),
        (">5 and x < y, a <= b != c", "greater than 5 and x less than y a \u2264 b \u2260 c"),
        ("C++ and C# and COVID-19", "c++ and c# and covid 19"),
    ],
)
def test_numbers_and_signs_survive(raw, cleaned):
    assert clean(raw) == cleaned
    assert clean_free_flow(raw) == f"{cleaned}."


def test_released_is_the_authors_cleaning():
    raw = '1. It\u2019s  "-1.6" **T-shirts**.'
    assert clean(raw, "released") == '1 it\u2019s  "16" tshirts'
    assert clean_free_flow(raw, "released") == '1. it\u2019s  "1.6" tshirts.'


@pytest.mark.parametrize(
    "raw",
    [
        "One, two! Three",
        "One two . Three .",
        "One two.Three...",
        "One,\ntwo\r\n\r\n      three",
        "1. One two. 2. Three.",
        "1 . One two .\n2 . Three .",
        "1: One two\n2: Three",
        "1.One two\n2.Three",
        "1.\u00a0One two.  2.\t\x1b[1m\uff34hree\x1b[0m",
        "A. One two\nB. Three",
        "### 1. One two\n---\n> - [Three](x)",
        "```text\n1) One two\n2) Three\n```",
        "<ul><li>One two</li><li>Three</li></ul>",
        "<think>\nFour?\n</think>\n\nOne two. Three.",
        "Four?</think>One two. Three.<think>Five",
    ],
)
def test_a_paragraph_is_sentences_with_full_stops(raw):
    assert clean_free_flow(raw) == "one two. three."


def test_a_decimal_point_ends_no_sentence():
    assert split_at_full_stops("it is 1.6. so.") == ["it is 1.6", " so", ""]


pieces = st.sampled_from([*"aei15 .,:-+*'\"<>=!#&()[]|/\n$", "000", "<b>", "</b>", "\u0301"])


@settings(max_examples=300)
@given(st.text() | st.lists(pieces).map("".join), st.sampled_from([clean, clean_free_flow]))
def test_cleaning_twice_changes_nothing_and_spells_no_special_token(text, cleaning):
    cleaned = cleaning(text)
    assert cleaning(cleaned) == cleaned
    assert len(cleaned.splitlines()) <= 1
    assert not set(cleaned) & set("<>[]|")
