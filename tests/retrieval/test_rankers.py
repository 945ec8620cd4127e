from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rank_bm25 import BM25Okapi

from ecqa.data.corpora import gold_corpus
from ecqa.data.matching import match_tuples
from ecqa.data.questions import read_questions
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.dense import search
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.ranking import rankings_table, top_of
from ecqa.retrieval.vectors import read_matrices, shard_path, texts_at, write_vectors
from ecqa.systems.step import Context, load_step

texts = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=6).map(" ".join)


def test_a_wrong_choice_is_negated():
    tuples = pl.DataFrame({"question": "why", "choice_text": ["x", "y"], "correct": [True, False]})
    assert queries_of(tuples) == ["why x", "why not y"]


@given(st.lists(texts, min_size=1, max_size=12), texts)
def test_bm25_scores_equal_rank_bm25(corpus, query):
    expected = BM25Okapi([text.split(" ") for text in corpus]).get_scores(query.split(" "))
    top = BM25(corpus).rank([query], len(corpus))
    assert sorted(top.rows[0]) == list(range(len(corpus)))
    np.testing.assert_allclose(top.scores[0], expected[top.rows[0]], atol=1e-10)


def test_bm25_over_many_blocks_and_terms_equals_rank_bm25():
    chance = np.random.default_rng(0)
    corpus, queries = (
        [" ".join(map(str, chance.zipf(1.3, 8) % 500)) for _ in range(n)] for n in (20_000, 300)
    )
    top, peer = BM25(corpus).rank(queries, 50), BM25Okapi([text.split() for text in corpus])
    for query in (0, 255, 256, 299):
        expected = peer.get_scores(queries[query].split())
        np.testing.assert_allclose(top.scores[query], np.sort(expected)[:-51:-1], atol=1e-10)
        np.testing.assert_allclose(top.scores[query], expected[top.rows[query]], atol=1e-10)


@given(
    st.integers(0, 99),
    st.lists(st.integers(1, 2000) | st.integers(1, 4), min_size=1, max_size=4),
    st.integers(1, 9),
    st.sampled_from([3, 10**6]),
)
def test_the_top_equals_a_stable_sort(seed, widths, depth, levels):
    scores = np.random.default_rng(seed).integers(levels, size=(3, sum(widths))).astype(float)
    blocks = [(b.shape[1], b.__getitem__) for b in np.hsplit(scores, np.cumsum(widths)[:-1])]
    expected = np.argsort(-scores, kind="stable")[:, :depth]
    np.testing.assert_array_equal(top_of(blocks, 3, depth, 2).rows, expected)


@pytest.mark.parametrize("block_rows", [3, 40, 100])
def test_search_in_blocks_equals_one_product(block_rows, tmp_path):
    chance = np.random.default_rng(0)
    queries, corpus = (chance.integers(-3, 4, (n, 8)).astype(np.float32) for n in (600, 100))
    for number, rows in enumerate(np.array_split(range(100), range(block_rows, 100, block_rows))):
        write_vectors([(list(map(str, rows)), corpus[rows])], shard_path(tmp_path, number))
    top = search(queries, read_matrices(tmp_path), 10)
    assert texts_at(tmp_path, top.rows[0]).to_list() == list(map(str, top.rows[0]))
    np.testing.assert_array_equal(top.rows, np.argsort(-queries @ corpus.T, kind="stable")[:, :10])


def test_released_bm25_top_k_is_within_one_of_the_paper(shared):
    questions, _ = read_questions(shared / "data", "released")
    corpus = gold_corpus(questions, "released")["text"]
    tuples = match_tuples(questions.filter(split="test"), "released")
    tuples = tuples.filter(pl.col("references").list.len() > 0)
    rankings = rankings_table(tuples, BM25(corpus).rank(queries_of(tuples), 3), corpus.gather)
    params = {"data": {"protocol": "released"}, "retrieval": {"topk": {"right": 3, "wrong": 1}}}
    select = load_step("topk", Context(Path(), "gold-bm25-topk"), params)
    selected = select(questions.filter(split="test"), rankings).join(tuples, on=["id", "choice"])
    pairs = zip(map(set, selected["properties"]), map(set, selected["references"]), strict=True)
    f1 = np.mean([2 * len(ours & gold) / (len(ours) + len(gold)) for ours, gold in pairs])
    assert 100 * f1 == pytest.approx(25.6, abs=1)
