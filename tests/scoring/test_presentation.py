import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecqa
from ecqa.scoring.rows import cleaned

WORDS = ["the", "torch", "sock's", "gives", "no", "light", "1.6", "-5", "2:30", "café"]
WORD_STYLES = ["{}", "**{}**", "_{}_", "`{}`", '"{}"', "\u201c{}\u201d", "'{}'", "({})", "[{}](u)"]
GAPS = [" ", "  ", ", ", " \u2014 ", "\u00a0"]
BULLETS = ["", "- ", "* ", "+ ", "\u2022 ", "{n}. ", "{n}) ", "({n}) ", "**{n}.** ", "## ", "> "]
STOPS = ["", ".", " .", "!", "..."]
THOUGHTS = ["", "<think>Is it 3?\n\n- No.</think>\n", "Hmm.</think>\n\n"]

sentence = st.lists(st.sampled_from(WORDS), min_size=2, max_size=5)


@st.composite
def plain_and_restyled(draw):
    def pick(styles):
        return draw(st.sampled_from(styles))

    sentences = draw(st.lists(sentence, min_size=1, max_size=3))
    lines = [
        pick(BULLETS).format(n=number)
        + pick(GAPS).join(pick(WORD_STYLES).format(pick([w, w.upper()])) for w in words)
        + pick(STOPS)
        for number, words in enumerate(sentences, 1)
    ]
    return [" ".join(words) for words in sentences], lines


@given(plain_and_restyled(), st.sampled_from(THOUGHTS), st.sampled_from(["\n", "\r\n\r\n"]))
def test_every_metric_is_given_the_same_text_however_it_is_styled(texts, thought, line_end):
    plain, lines = texts
    restyled = thought + line_end.join(lines)
    assert cleaned([restyled], True) == cleaned([". ".join(plain)], True)
    assert cleaned(lines, False) == cleaned(plain, False)
    rows = [
        {"properties": restyled, "references": plain},
        {"properties": plain, "references": lines},
    ]
    assert ecqa.score(rows, metrics="exact")[0].scores["exact"].value == 100


def as_bullets(paragraph):
    sentences = paragraph.removesuffix(".").split(". ")
    return "<think>Well.</think>" + "".join(f'\n{n}. **"{s}"**' for n, s in enumerate(sentences, 1))


def test_restyled_gold_scores_100_unless_the_protocol_is_released(sample, paragraphs):
    rows = [{**row, "explanation": as_bullets(row["explanation"])} for row in paragraphs]
    [result] = ecqa.score(rows, sample, ["exact", "rouge", "novel"])
    assert [score.value for score in result.scores.values()] == [100] * 3
    for references, signed in ((sample, "released"), (paragraphs, "given-released")):
        score = ecqa.score(rows, references, "exact", protocol="Released")[0].scores["exact"]
        assert score.value == 0
        assert f"|protocol:{signed}|" in score.signature


@pytest.mark.parametrize(
    ("one", "other"), [("16", "1.6"), ("-5", "5"), ("1/2", "12"), ("2:30", "230"), ("1 6", "16")]
)
def test_other_numbers_are_other_texts(one, other):
    rows = [{"explanation": f"It is {one} km", "reference": f"It is {other} km"}]
    scores = ecqa.score(rows, metrics=["exact", "rouge"])[0].scores
    assert scores["exact"].value == 0
    assert scores["rouge"].value < 100


def test_exact_overlooks_how_a_compound_is_joined():
    rows = [{"explanation": text, "reference": "A T-shirt"} for text in ("a tshirt", "a T shirt")]
    assert ecqa.score(rows, metrics="exact")[0].scores["exact"].value == 100
