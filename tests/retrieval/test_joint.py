import random
from functools import cache
from itertools import combinations, pairwise, product

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecqa.data.corpora import gold_corpus
from ecqa.data.stems import choice_keys, matching
from ecqa.data.subsets import hold_out
from ecqa.errors import InputError
from ecqa.models.device import find_device
from ecqa.retrieval.encoder import encode_all, load_encoder
from ecqa.retrieval.joint.boosting import train_reranker
from ecqa.retrieval.joint.candidates import Index
from ecqa.retrieval.joint.expected_f1 import select_by_expected_f1
from ecqa.retrieval.joint.reranker import Reranker
from ecqa.retrieval.settings import Boosting
from ecqa.retrieval.training import _batches, pairs_by_query

DEPTH = 8


@pytest.fixture(scope="module")
def encode():
    """Each text keeps its first vector, as rounding varies with a batch's shape."""
    device, known = find_device("fp32"), {}
    encoder = load_encoder("sentence-transformers/all-MiniLM-L6-v2", device)

    def encode(texts):
        if new := sorted(set(texts) - known.keys()):
            known.update(zip(new, encode_all(encoder, device, new), strict=True))
        return np.stack([known[text] for text in texts])

    return encode


@pytest.fixture(scope="module")
def corpus(sample_questions):
    return gold_corpus(sample_questions, "corrected")["text"].to_list()


@pytest.fixture(scope="module")
def pools_of(encode):
    def pools_of(tuples, corpus):
        index = Index(pl.Series(corpus), encode(corpus))
        return list(index.pools(tuples.drop("references"), encode, DEPTH))

    return pools_of


@pytest.fixture(scope="module")
def reranker(sample_tuples, corpus, pools_of):
    train = sample_tuples.filter(split="train")
    gold = train.group_by("id", maintain_order=True).agg("references")["references"].to_list()
    return train_reranker(
        pools_of(train, corpus), gold, Boosting(trees=40, leaves=15, learning_rate=0.2), 0
    )


@pytest.fixture(scope="module")
def asked(sample_tuples):
    return sample_tuples.filter(split="test")


def selected(reranker, pools):
    return [[text for text, _ in picks] for pool in pools for picks in reranker.select(pool)]


def mean_f1(predictions, tuples):
    rows = zip(predictions, tuples["references"].to_list(), strict=True)
    return np.mean([2 * len({*p} & {*g}) / (len(p) + len(g)) for p, g in rows if g])


def test_it_beats_its_own_ranker(reranker, asked, corpus, pools_of):
    pools = pools_of(asked, corpus)
    top_k = [
        [pool.texts[row] for row in np.argsort(-cosines)[: 3 if correct else 1]]
        for pool in pools
        for cosines, correct in zip(pool.query_cosines.T, pool.correct, strict=True)
    ]
    assert mean_f1(selected(reranker, pools), asked) > mean_f1(top_k, asked) + 0.1


def test_the_order_and_repeats_of_the_corpus_change_nothing(reranker, asked, corpus, pools_of):
    shuffled = random.Random(0).sample(corpus + corpus[::3], len(corpus + corpus[::3]))
    expected = selected(reranker, pools_of(asked, corpus))
    assert selected(reranker, pools_of(asked, shuffled)) == expected


def test_a_question_alone_gets_the_same(reranker, asked, corpus, pools_of):
    alone = [pool for part in asked.partition_by("id") for pool in pools_of(part, corpus)]
    assert selected(reranker, alone) == selected(reranker, pools_of(asked, corpus))


def test_a_mention_is_a_stem_match(asked, corpus, pools_of):
    for pool in pools_of(asked, corpus):
        for choice, mentions in zip(pool.choices, pool.mentions.T, strict=True):
            expected = matching(choice_keys(choice, pool.choices), pool.texts)
            assert [pool.texts[row] for row in np.flatnonzero(mentions)] == expected


@pytest.mark.parametrize("choices", [["zzz", "zzz"], ["", "a b", "b a"], list("abcdefghij")])
def test_odd_choices_and_a_corpus_of_one_text(reranker, pools_of, choices):
    tuples = pl.DataFrame({"choice_text": choices}).with_columns(
        id=pl.lit("1"), question=pl.lit(""), correct=pl.col("choice_text") == choices[0]
    )
    pools = pools_of(tuples.with_columns(references=None), ["a cat"])
    assert selected(reranker, pools) == [["a cat"]] * len(choices)


def test_a_saved_reranker_is_the_same(reranker, asked, corpus, pools_of, tmp_path):
    reranker.save(tmp_path / "with a space")
    loaded, pools = Reranker.load(tmp_path / "with a space"), pools_of(asked, corpus)
    assert list(map(loaded.select, pools)) == list(map(reranker.select, pools))
    with pytest.raises(InputError, match="won't load"):
        Reranker.load(tmp_path)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=5))
def test_no_set_has_a_better_expected_f1(chances):
    @cache
    def expected_f1(chosen):
        total = 0
        for gold in product((0, 1), repeat=len(chances)):
            chance = np.prod([c if g else 1 - c for c, g in zip(chances, gold, strict=True)])
            total += chance * 2 * sum(gold[i] for i in chosen) / (len(chosen) + sum(gold))
        return total

    rows = range(len(chances))
    best = max(expected_f1(chosen) for k in rows for chosen in combinations(rows, k + 1))
    assert expected_f1(tuple(select_by_expected_f1(np.array(chances)))) == pytest.approx(best)


def test_held_out_questions_are_kept_from_the_ranker(sample_tuples):
    kept, held = hold_out(sample_tuples, 0.25, 0)
    assert not set(kept["id"]) & set(held["id"])
    assert (kept["id"].n_unique(), held["id"].n_unique()) == (60, 20)


def test_queries_about_one_choice_are_adjacent_and_none_is_lost(sample_tuples):
    groups = pairs_by_query(sample_tuples)
    pairs = [pair for batch in _batches(groups, 7, 100, random.Random(0)) for pair in batch]
    assert sorted(pairs, key=repr) == sorted((p for group in groups for p in group), key=repr)
    changes = sum(a.choice != b.choice for a, b in pairwise(pairs))
    assert changes + 1 == len({pair.choice for pair in pairs})
