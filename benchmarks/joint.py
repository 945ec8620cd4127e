"""What each part of the joint retriever adds, on val: `python -m benchmarks.joint cpu`.

It reads the profile's joint ranker and gold vectors, and trains its own trees.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.comparing import run_on_profile
from ecqa.data.splits import in_split
from ecqa.data.tables import TUPLES
from ecqa.models.device import find_device
from ecqa.report.markdown import table
from ecqa.retrieval.encoder import encode_all, load_encoder
from ecqa.retrieval.joint.boosting import boost, labels_of, train_reranker
from ecqa.retrieval.joint.candidates import Index, Pool
from ecqa.retrieval.joint.features import Column, ranker_features
from ecqa.retrieval.joint.reranker import Pick, pair_features, picks_of
from ecqa.retrieval.vectors import read_vectors
from ecqa.scoring.matching import f1
from ecqa.scoring.statistics import estimate, paired_p_value
from stages.params import Profile
from stages.train_reranker import held_out_pools

Selector = Callable[[Pool], list[list[Pick]]]


def main(params: Profile, folder: Path) -> None:
    val = in_split(TUPLES.read(folder / "tuples.parquet"), "val")
    device = find_device(params.precision)
    encode = partial(encode_all, load_encoder(folder / "models" / "joint-ranker", device), device)
    index = Index(*read_vectors(folder / "vectors" / "joint-gold"))
    pools = list(index.pools(val, encode, params.joint.depth))
    rows, before = [], None
    for name, select in _steps(params, folder).items():
        picks = [choice for pool in pools for choice in select(pool)]
        ids, scores = _exact_f1(val["id"].to_list(), picks, val["references"].to_list())
        score = estimate(zip(ids, scores.tolist(), strict=True))
        assert score is not None
        p = (
            ""
            if before is None
            else f"{paired_p_value(zip(ids, scores - before, strict=True)):.4f}"
        )
        rows.append([name, f"{score.value:.1f}", f"{score.low:.1f}-{score.high:.1f}", p])
        before = scores
    print(table(["step", "exact F1", "95% interval", "p, against the step above"], rows))


def _steps(params: Profile, folder: Path) -> dict[str, Selector]:
    pools, gold = held_out_pools(folder, params.joint.depth)
    labels = [labels_of(pool, references) for pool, references in zip(pools, gold, strict=True)]
    boosting = params.joint.reranker
    by_rankers = boost(list(map(ranker_features, pools)), labels, boosting, params.seed)
    reranker = train_reranker(pools, gold, boosting, params.seed)

    def top_k(pool: Pool, scores: Column) -> list[list[Pick]]:
        picks = []
        for choice, correct in enumerate(pool.correct):
            pairs = np.flatnonzero(pool.pair_choices == choice)
            k = params.retrieval.topk.right if correct else params.retrieval.topk.wrong
            best = pairs[np.argsort(-scores[pairs], kind="stable")[:k]]
            picks.append([(pool.texts[pool.pair_texts[pair]], scores[pair]) for pair in best])
        return picks

    def alone(pool: Pool) -> Column:
        return reranker.alone.chances(pair_features(pool))

    return {
        "the joint ranker, with top-k": lambda p: top_k(p, ranker_features(p)["cosine"]),
        "trees over both rankers' scores, length and negation": lambda p: top_k(
            p, by_rankers.chances(ranker_features(p))
        ),
        "stem matching and word overlap": lambda p: top_k(p, alone(p)),
        "expected F1 in place of top-k": lambda p: picks_of(p, alone(p)),
        "a second pass over all choices": reranker.select,
    }


def _exact_f1(
    ids: Sequence[str], picks: Sequence[list[Pick]], references: Sequence[list[str]]
) -> tuple[list[str], Column]:
    rows = [
        (id_, f1(sum(text in gold for text, _ in found), len(found), len(gold)))
        for id_, found, gold in zip(ids, picks, references, strict=True)
        if gold
    ]
    return [id_ for id_, _ in rows], np.array([score for _, score in rows])


if __name__ == "__main__":
    run_on_profile(main)
