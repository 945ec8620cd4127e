"""BM25 against bm25s on every core: the top 50 of the gold corpus, for all val tuples."""

from collections import Counter
from functools import partial

import bm25s
import numpy as np

from benchmarks.harness import Figures, Setting, run
from benchmarks.racing import race, timed
from ecqa.data.corpora import gold_corpus
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.queries import queries_of

_DEPTH = 50


def main(setting: Setting) -> Figures:
    corpus = gold_corpus(setting.questions, "corrected")["text"].to_list()
    queries = queries_of(setting.tuples("val"))
    ours, peer = BM25(corpus), bm25s.BM25(method="robertson")
    peer.index([text.split(" ") for text in corpus], show_progress=False)
    words = [query.split(" ") for query in queries]
    ranking = partial(ours.rank, queries, _DEPTH)
    retrieving = partial(peer.retrieve, words, k=_DEPTH, n_threads=-1, show_progress=False)
    result = race(lambda: timed(ranking), {"bm25s": lambda: timed(retrieving)}, rounds=3)
    # bm25s leaves out the factor k1 + 1. It also gives no weight to a word that most texts hold,
    # where rank_bm25 gives some, so only the queries without such a word can be compared.
    holding = Counter(word for text in corpus for word in set(text.split(" ")))
    majority = {word for word, texts in holding.items() if 2 * texts > len(corpus)}
    comparable = [not majority.intersection(query) for query in words]
    gaps = np.abs(result.ours.scores - (peer.k1 + 1) * result.peer.scores)[comparable]
    return {
        **result.figures(len(queries), "queries"),
        "compared_queries": sum(comparable),
        "largest_gap": float(gaps.max()),
        "agree": bool(gaps.max() < 1e-3),
    }


if __name__ == "__main__":
    run(main)
