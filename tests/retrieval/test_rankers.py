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
from ecqa.retrieval.topk import select_top_k
from ecqa.retrieval.vectors import read_vectors, write_vectors

texts = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=6).map(" ".join)


def test_a_wrong_choice_is_negated():
    tuples = pl.DataFrame({"question": "why", "choice_text": ["x", "y"], "correct": [True, False]})
    assert queries_of(tuples) == ["why x", "why not y"]


@given(st.lists(texts, min_size=1, max_size=12), texts)
def test_bm25_scores_equal_rank_bm25(corpus, query):
    expected = BM25Okapi([text.split(" ") for text in corpus]).get_scores(query.split(" "))
    np.testing.assert_allclose(BM25(corpus).scores([query])[0], expected, atol=1e-12)


@given(st.integers(0, 99), st.integers(1, 2000), st.integers(1, 9), st.sampled_from([3, 10**6]))
def test_the_top_equals_a_stable_sort(seed, columns, depth, levels):
    scores = np.random.default_rng(seed).integers(levels, size=(3, columns)).astype(float)
    expected = np.argsort(-scores, kind="stable")[:, :depth]
    np.testing.assert_array_equal(top_of(scores, depth).rows, expected)


@pytest.mark.parametrize("block_rows", [3, 40, 100])
def test_search_in_blocks_equals_one_product(block_rows, tmp_path):
    chance = np.random.default_rng(0)
    queries, corpus = (chance.integers(-3, 4, (n, 8)).astype(np.float32) for n in (600, 100))
    blocks = np.array_split(corpus, range(block_rows, 100, block_rows))
    write_vectors((([""] * len(block), block) for block in blocks), tmp_path / "vectors")
    top = search(queries, (matrix for _, matrix in read_vectors(tmp_path / "vectors")), 10)
    np.testing.assert_array_equal(top.rows, np.argsort(-queries @ corpus.T, kind="stable")[:, :10])


def test_released_bm25_top_k_is_within_one_of_the_paper(shared):
    questions, _ = read_questions(shared / "data", "released")
    corpus = gold_corpus(questions, "released")["text"]
    tuples = match_tuples(questions.filter(split="test"), "released")
    tuples = tuples.filter(pl.col("references").list.len() > 0)
    rankings = rankings_table(tuples, corpus, BM25(corpus).rank(queries_of(tuples), 3))
    selected = select_top_k(rankings.with_columns(tuples["correct"]), right=3, wrong=1)
    pairs = zip(map(set, selected), map(set, tuples["references"]), strict=True)
    f1 = np.mean([2 * len(ours & gold) / (len(ours) + len(gold)) for ours, gold in pairs])
    assert 100 * f1 == pytest.approx(25.6, abs=1)
