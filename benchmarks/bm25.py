"""BM25 against rank_bm25: the top 50 of the gold corpus."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

from benchmarks.harness import Figures, Setting, run
from benchmarks.racing import race, timed
from ecqa.data.corpora import gold_corpus
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.queries import queries_of

_QUERIES, _DEPTH = 250, 50


def main(setting: Setting) -> Figures:
    corpus = gold_corpus(setting.questions, "corrected")["text"].to_list()
    queries = queries_of(setting.tuples("val").sample(setting.sized(_QUERIES), seed=0))
    ours, peer = BM25(corpus), BM25Okapi([text.split(" ") for text in corpus])

    def peer_tops() -> list[NDArray[np.float64]]:
        return [np.sort(peer.get_scores(query.split(" ")))[::-1][:_DEPTH] for query in queries]

    our_tops = partial(ours.rank, queries, _DEPTH)
    result = race(lambda: timed(our_tops), {"rank_bm25": lambda: timed(peer_tops)}, rounds=2)
    gap = float(np.abs(result.ours.scores - result.peer).max())
    return {**result.figures(len(queries), "queries"), "largest_gap": gap, "agree": gap < 1e-9}


if __name__ == "__main__":
    run(main)
