"""The first step: a few dozen candidates for each choice of a question."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ecqa.data.stems import choice_keys, stem
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.dense import search
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.vectors import BLOCK_ROWS, Matrix

Rows = NDArray[np.int64]
Encode = Callable[[Sequence[str]], Matrix]

# The dense search goes this many times deeper than a choice needs.
_DEEPER = 4
# So many vectors stay in the processor's cache.
_GATHERED = 512


@dataclass(frozen=True)
class Pool:
    """One question's candidates. A pair is one of its choices with one of the texts."""

    question: str
    choices: list[str]
    correct: list[bool]
    texts: list[str]
    # The inverse document frequency of each stem of the question, choices and texts.
    rarity: dict[str, float]
    # A row for each text.
    vectors: Matrix
    question_cosines: Matrix
    # A row for each text, and a column for each choice.
    query_cosines: Matrix
    choice_cosines: Matrix
    bm25: Matrix
    mentions: NDArray[np.bool_]
    # For each choice, the share of the corpus that mentions it.
    mention_shares: list[float]
    # For each pair, in the order of the choices.
    pair_choices: Rows
    pair_texts: Rows


def texts_to_encode(tuples: pl.DataFrame) -> list[str]:
    return sorted({*queries_of(tuples), *tuples["question"], *tuples["choice_text"]})


class Index:
    def __init__(self, texts: pl.Series, vectors: Matrix) -> None:
        # Sorted and distinct, so that neither a text's place nor its repeats can count.
        corpus = pl.DataFrame({"text": texts}).with_row_index().unique("text", keep="first")
        corpus = corpus.filter(pl.col("text") != "").sort("text")
        self._texts: list[str] = corpus["text"].to_list()
        rows = corpus["index"].to_numpy()
        self._vectors = vectors if np.array_equal(rows, range(len(vectors))) else vectors[rows]
        self._bm25 = BM25(self._texts)
        words = corpus.select(word=pl.col("text").str.split(" ")).with_row_index().explode("word")
        stem_of = {word: stem(word) for word in words["word"].unique()}
        self._postings = words.group_by(stem=pl.col("word").replace_strict(stem_of)).agg(
            pl.col("index").unique()
        )
        self._counts = dict(self._postings.select("stem", pl.col("index").list.len()).rows())

    def pools(self, tuples: pl.DataFrame, encode: Encode, depth: int) -> Iterator[Pool]:
        """A pool for each question, whose tuples are adjacent.

        A choice's candidates are the dense ranker's best, its best among the texts that mention
        the choice, and BM25's best.
        """
        queries = queries_of(tuples)
        asked = texts_to_encode(tuples)
        vector_of = dict(zip(asked, encode(asked), strict=True))
        query_vectors = np.stack([vector_of[query] for query in queries])
        blocks = np.split(self._vectors, range(BLOCK_ROWS, len(self._texts), BLOCK_ROWS))
        dense, bm25 = (
            search(query_vectors, blocks, _DEEPER * depth),
            self._bm25.rank(queries, depth),
        )

        for _, part in tuples.with_row_index().group_by("id", maintain_order=True):
            question, choices = part["question"][0], part["choice_text"].to_list()
            own = part["index"].to_numpy()
            mentioning = [self._mentioning(choice_keys(choice, choices)) for choice in choices]
            found = []
            for row, mentions in zip(own, mentioning, strict=True):
                best = self._best_among(mentions, dense.rows[row], query_vectors[row], depth)
                found.append(np.unique([*dense.rows[row, :depth], *best, *bm25.rows[row]]))
            rows, pair_texts = np.unique(np.concatenate(found), return_inverse=True)
            texts, vectors = [self._texts[row] for row in rows], self._vectors[rows]
            yield Pool(
                question=question,
                choices=choices,
                correct=part["correct"].to_list(),
                texts=texts,
                rarity=self._rarity([question, *choices, *texts]),
                vectors=vectors,
                question_cosines=vectors @ vector_of[question],
                query_cosines=vectors @ query_vectors[own].T,
                choice_cosines=vectors @ np.stack([vector_of[choice] for choice in choices]).T,
                bm25=self._bm25.scores([queries[row] for row in own], rows).astype(np.float32),
                mentions=np.stack([mentions[rows] for mentions in mentioning], axis=1),
                mention_shares=[np.count_nonzero(m) / len(m) for m in mentioning],
                pair_choices=np.repeat(np.arange(len(choices)), list(map(len, found))),
                pair_texts=pair_texts,
            )

    def _mentioning(self, keys: list[str]) -> NDArray[np.bool_]:
        """Whether stem matching gives each text to a choice with these keys."""
        mentions = np.zeros(len(self._texts), np.bool_)
        if keys:
            holds = self._postings["stem"].str.contains_any([stem(key) for key in keys])
            mentions[self._postings["index"].filter(holds).explode().drop_nulls().to_numpy()] = True
        return mentions

    def _best_among(self, allowed: NDArray[np.bool_], top: Rows, query: Matrix, depth: int) -> Rows:
        """A key such as "in" is in most texts, but then `top` has enough of them."""
        if len(found := top[allowed[top]]) >= depth:
            return found[:depth]
        rows = np.flatnonzero(allowed)
        blocks = np.split(rows, range(_GATHERED, len(rows), _GATHERED))
        cosines = np.concatenate([self._vectors[block] @ query for block in blocks])
        best: Rows = rows[np.argsort(-cosines, kind="stable")[:depth]]
        return best

    def _rarity(self, texts: list[str]) -> dict[str, float]:
        stems = sorted({stem(word) for text in texts for word in text.split()})
        counts = np.array([self._counts.get(word, 0) for word in stems])
        return dict(zip(stems, np.log((len(self._texts) + 1) / (counts + 0.5)), strict=True))
