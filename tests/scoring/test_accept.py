import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import DebertaV2Config, DebertaV2Model

import ecqa
from ecqa.report.row_scores import write_row_scores
from ecqa.scoring.accept import coefficients
from ecqa.scoring.accept.claims import claims_in
from ecqa.scoring.accept.corruptions import labelled_claims
from ecqa.scoring.accept.deberta import keep_positions
from ecqa.scoring.accept.metric import Accept
from ecqa.scoring.accept.reader import Reader
from ecqa.scoring.accept.refit import fit
from ecqa.scoring.ratings import Rated
from ecqa.scoring.rows import Question, Row, System, cleaned

CHOICES = dict(zip("ABCDE", ["fort knox", "jewelry store", "zoo", "mine", "store"], strict=True))
QUESTION = Question(
    "where can you buy wearable gold", CHOICES, ("fort knox", "mine", "store", "zoo"), ("B",)
)
GOLD = {
    "A": ["Fort Knox is an army post where gold is stored.", "One cannot buy gold at Fort Knox."],
    "B": ["Wearable gold is jewelry.", "A jewelry store sells jewelry."],
    "C": ["A zoo is a place where animals are kept."],
    None: ["A jewelry store sells wearable gold. Animals live in a zoo. Other options are absurd."],
}
JUSTIFIED = "A jewelry store sells rings and necklaces made of gold."
REFUTED = "Fort Knox stores gold for the government and sells none."
PARAGRAPH = f"{JUSTIFIED} {REFUTED} A zoo exhibits animals. A mine yields raw ore."


def row(choice, *texts, question=QUESTION):
    run, gold = (cleaned(own, choice is None) for own in (texts, GOLD[choice]))
    return Row("1", choice, choice and choice == "B", (run,), gold, question)


@pytest.fixture(scope="module")
def scorer():
    asked = {"id": 1, "question": QUESTION.text, "choices": CHOICES, "answer": "B"}
    return ecqa.Scorer(metrics="accept", questions=[asked])


@pytest.fixture(scope="module")
def accept(scorer):
    def score(row):
        system = System("", row.choice is None, [row], "given")
        return scorer._metrics["accept"].score(system)[0]

    return score


@pytest.mark.parametrize(
    ("choice", "text", "value", "reason"),
    [
        ("B", JUSTIFIED, 0.77, None),
        ("B", "Jewelry store is where can you buy wearable gold", 0.126, "nothing new"),
        ("B", "A jewelry store has a door.", 0.133, "unsupported"),
        ("A", REFUTED, 0.499, None),
        ("A", "Fort Knox is a shopping mall that sells gold rings.", 0.0, "contradicted"),
        ("A", "Fort Knox is simply not a sensible option here.", 0.054, "nothing new"),
        ("C", "Zoo is not a place where you can buy wearable gold.", 0.057, "nothing new"),
        (None, PARAGRAPH, 0.617, None),
    ],
)  # fmt: skip
def test_scores_are_the_recorded_ones(accept, choice, text, value, reason):
    score = accept(row(choice, text))
    # They were recorded in int8.
    assert (score.value, score.reason) == (pytest.approx(value, abs=0.03), reason)


def test_the_arithmetic_shifts_no_fitted_term():
    """With 7 bits for the weights, relevance was off by 0.3, and a system's score by a point."""
    texts = [text for own in GOLD.values() for text in own]
    claims = [c for label in "ABC" for c in claims_in(row(label), cleaned(texts, False), False)]
    pairs = [claim.after_question for claim in claims]
    fast, exact = (Reader(own).after_questions(pairs) for own in ("auto", "fp32"))
    assert abs(np.mean([fast[pair].relevance - exact[pair].relevance for pair in pairs])) < 0.1
    assert abs(np.mean([fast[pair].rating - exact[pair].rating for pair in pairs])) < 0.005


def test_one_false_sentence_spoils_a_paragraph(accept):
    score = accept(row(None, PARAGRAPH.replace("exhibits", "never has")))
    assert (score.value < 0.02, score.reason) == (True, "contradicted")
    assert [text for text, fault, _ in score.matches[0] if fault] == ["a zoo never has animals"]


def test_a_paragraph_gains_by_each_wrong_choice_that_it_refutes(accept):
    texts = (REFUTED, JUSTIFIED, f"{JUSTIFIED} {REFUTED}", PARAGRAPH)
    scores = [accept(row(None, text)) for text in texts]
    values = [score.value for score in scores]
    assert values == sorted(set(values))
    assert scores[0].reason == "wrong choices unrefuted"


def test_saying_more_earns_nothing_by_itself(accept):
    alone = accept(row("A", REFUTED)).value
    assert accept(row("A", REFUTED, "Trains run on steel rails.")).value < 0.7 * alone
    assert accept(row("A", f"{REFUTED} It often rains in Paris in spring.")).value < alone
    repeated = accept(row(None, f"{PARAGRAPH} {REFUTED} {REFUTED}")).value
    assert repeated == pytest.approx(accept(row(None, PARAGRAPH)).value)


def test_every_row_has_a_score(accept, capsys):
    assert (accept(row("A")).value, accept(row(None)).value) == (0, 0)
    for choice, text in (("A", REFUTED), ("B", JUSTIFIED), (None, JUSTIFIED)):
        unasked = (row(choice, own, question=None) for own in (text, "Trains run on steel rails."))
        true, idle = (accept(replace(own, choice=CHOICES.get(choice))).value for own in unasked)
        assert true > 0.5 > 0.2 > idle
    assert "1 rows by their references alone" in capsys.readouterr().err
    sampled = replace(row("A"), runs=(*row("A", REFUTED).runs, ()))
    assert accept(sampled).value == accept(row("A", REFUTED)).value / 2


def test_the_rows_file_says_why(scorer, tmp_path):
    false = "Fort Knox is a shopping mall that sells gold rings."
    given = {"id": 1, "choice": "A", "properties": [REFUTED, false], "references": GOLD["A"]}
    write_row_scores(scorer([given]), tmp_path / "rows.jsonl")
    written = json.loads((tmp_path / "rows.jsonl").read_text())["scores"]["accept"]
    assert written["reason"] == "contradicted"
    assert [fault for _, fault, _ in written["matches"][0]] == ["contradicted", ""]


def test_a_property_that_was_scored_with_others_needs_no_torch(accept):
    [[_, (_, _, value)]] = accept(row("A", "A vault is no shop.", REFUTED)).matches
    script = (
        "import sys; from ecqa.scoring.accept.metric import Accept;"
        "from ecqa.scoring.rows import *;"
        f"[score] = Accept('auto').score(System('', False, [{row('A', REFUTED)}], ''));"
        "print(score.value, 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == [str(value), "False"]


def test_the_signature_names_the_model_the_fit_and_the_arithmetic():
    parts = Accept("fp32").signature(System("", False, [], "given")).split("|")
    assert [part.partition(":")[0] for part in parts[:4]] == ["accept", "model", "fit", "on"]
    assert parts[3].endswith("float32")
    assert coefficients.FILE.stat().st_size < 200_000


@pytest.mark.parametrize(
    ("paragraph", "subjects"),
    [
        ("Gold shines. A zoo has cages. They hold apes.", ["jewelry store", "zoo", "zoo"]),
        ("Zoos, unlike a jewelry store or mines, are loud.", ["zoo, jewelry store, mine"]),
        ("A store. Knox has guns. Jewelry shines.", ["store", "fort knox", "jewelry store"]),
    ],
)  # fmt: skip
def test_each_sentence_is_said_of_the_choices_that_it_names(paragraph, subjects):
    own = row(None, paragraph)
    assert [", ".join(claim.subjects) for claim in claims_in(own, *own.runs, True)] == subjects


def test_a_sentence_is_held_against_what_the_reference_says_of_its_choice():
    own = row(None, "Zoos are loud. A mine is deep.")
    zoo, mine = claims_in(own, *own.runs, True)
    assert zoo.references == ("animals live in a zoo", "other options are absurd")
    assert (mine.references, mine.justifies) == ((), False)


@given(st.lists(st.sampled_from(["zoo", "fort", "store", "jewelry", "the", "gold", ".", "2.5"])))
def test_no_sentence_goes_unjudged(words):
    own = row(None, " ".join(words))
    claims = claims_in(own, *own.runs, True)
    assert " ".join(f"{claim.text}." for claim in claims) == "".join(own.runs[0])
    assert all(set(claim.subjects) <= set(CHOICES.values()) and claim.subjects for claim in claims)


@pytest.mark.parametrize("length", [2, 7, 40])
@torch.no_grad()
def test_attention_with_kept_positions_is_the_librarys(length):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16, "vocab_size": 9}
    relative = {"position_buckets": 8, "max_relative_positions": 32, "share_att_key": True}
    config = DebertaV2Config(
        **sizes,
        **relative,
        num_hidden_layers=2,
        relative_attention=True,
        pos_att_type=["p2c", "c2p"],
        initializer_range=0.5,
    )
    model, tokens = DebertaV2Model(config).eval(), torch.randint(1, 9, (3, length))
    expected = model(tokens).last_hidden_state
    keep_positions(model.encoder)
    torch.testing.assert_close(model(tokens).last_hidden_state, expected, atol=1e-4, rtol=0)


def test_spoiled_claims_differ_from_the_gold(sample_tuples):
    gold = {
        (q, c): own for q, c, own in sample_tuples["question", "choice_text", "references"].rows()
    }
    labelled = list(labelled_claims(sample_tuples))
    assert sum(bears for _, bears in labelled) == len(labelled) / 2 == 3 * 80
    assert not any(c.text in gold[c.question, *c.subjects] for c, bears in labelled if not bears)


def test_a_refit_finds_what_the_ratings_follow():
    """The stand-in for the network has the rating in its first state, and noise in the others."""
    chance = np.random.default_rng(0)
    rating_of = {f"item {number}.": number % 4 / 3 for number in range(400)}
    rows = [row("B", text) for text in rating_of]

    class Reader:
        def outputs(self, pairs):
            for pair in pairs:
                yield pair, np.array([0.1, 0.1]), np.r_[rating_of[pair[1]], chance.normal(size=3)]

    ratings = [[rating] for rating in rating_of.values()]
    study = Rated(System("", False, rows, ""), ratings, ["one", "two"] * 200)
    claims = [claim for own in rows for claim in claims_in(own, *own.runs, False)]
    found = fit({"FEB": study}, [(c, rating_of[f"{c.text}."] > 0.5) for c in claims], Reader())
    slopes = found.rating_after_question + found.rating_after_references
    assert slopes == pytest.approx([1, 0, 0, 0], abs=0.06)
    assert np.argmax(abs(found.relevance_after_question)) == 0
    assert [line.split("\t")[0] for line in found.as_text().splitlines()] == list(found._fields)
