"""STS and METEOR with an empty cache, against CrossEncoder and pycocoevalcap's wrapper."""

import os
import tempfile
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pycocoevalcap.meteor.meteor import Meteor as CocoMeteor
from sentence_transformers import CrossEncoder

from benchmarks.harness import Figures, Setting, race, run
from ecqa.data.corpora import silver_corpus
from ecqa.models.hub import locate
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.queries import queries_of
from ecqa.scoring.meteor import Meteor
from ecqa.scoring.sts import Sts

# Loading counts on both sides. A system has 15,000 to 40,000 pairs, and so spreads it thinner.
_PAIRS = 5_000
Work = Callable[[], NDArray[np.float64]]


def main(setting: Setting) -> Figures:
    pairs, model = _pairs_of_bm25(setting)[: setting.sized(_PAIRS)], setting.params.score.sts_model

    def ours(metric: Sts | Meteor) -> Work:
        def work() -> NDArray[np.float64]:
            with tempfile.TemporaryDirectory() as empty:
                os.environ["ECQA_CACHE"] = empty
                scores = metric.score(pairs)
            return np.array([scores[pair] for pair in pairs])

        return work

    def peer_sts() -> NDArray[np.float64]:
        source, pin = locate(model)
        return np.array(CrossEncoder(source, revision=pin).predict(pairs, batch_size=32))

    def peer_meteor() -> NDArray[np.float64]:
        predicted, gold = ({n: [pair[side]] for n, pair in enumerate(pairs)} for side in (0, 1))
        return np.array(CocoMeteor().compute_score(gold, predicted)[1])

    meteor = race(lambda: ours(Meteor()), lambda: peer_meteor, rounds=1)
    sts = race(lambda: ours(Sts(model, setting.precision)), lambda: peer_sts, rounds=1)
    ours_total, peer_total = (
        sts.our_seconds + meteor.our_seconds,
        sts.peer_seconds + meteor.peer_seconds,
    )
    sts_gap, meteor_gap = (np.abs(result.ours - result.peer) for result in (sts, meteor))
    return {
        "ratio": round(peer_total / ours_total, 2),
        "unit": "pairs a second",
        "ours": round(len(pairs) / ours_total, 1),
        "peer": round(len(pairs) / peer_total, 1),
        "sts": {**sts.figures(len(pairs), "pairs"), "mean_gap": float(sts_gap.mean())},
        "meteor": {**meteor.figures(len(pairs), "pairs"), "largest_gap": float(meteor_gap.max())},
        "agree": bool(sts_gap.mean() < 0.005 and meteor_gap.max() < 1e-6),
    }


def _pairs_of_bm25(setting: Setting) -> list[tuple[str, str]]:
    """The distinct pairs that BM25 with top-k, on the train properties, gives the scorer on val."""
    tuples, topk = setting.tuples("val"), setting.params.retrieval.topk
    corpus = silver_corpus(setting.questions, [], "corrected", "val")["text"].to_list()
    top = BM25(corpus).rank(queries_of(tuples), max(topk.right, topk.wrong))
    pairs = (
        (corpus[row], reference)
        for rows, (correct, gold) in zip(
            top.rows, tuples.select("correct", "references").rows(), strict=True
        )
        for row in rows[: topk.right if correct else topk.wrong]
        for reference in gold
    )
    return list(dict.fromkeys(pairs))


if __name__ == "__main__":
    run(main)
