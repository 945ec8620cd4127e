"""Train the joint retriever's reranker, on the questions that its ranker never saw."""

from pathlib import Path

import numpy as np
import polars as pl

from ecqa.retrieval.joint.boosting import train_reranker
from ecqa.retrieval.joint.candidates import Index, Pool
from ecqa.retrieval.vectors import read_vectors, vectors_by_text
from stages.stage import Stage


def main(stage: Stage) -> None:
    joint = stage.params.joint
    pools, gold = held_out_pools(stage.folder, joint.depth)
    reranker = train_reranker(pools, gold, joint.reranker, stage.params.seed)
    reranker.save(stage.folder / "models" / "reranker")


def held_out_pools(folder: Path, depth: int) -> tuple[list[Pool], list[list[list[str]]]]:
    """The pools, and the references of their choices."""
    held, candidates = (
        pl.read_parquet(folder / "examples" / "rankers" / f"{name}.parquet", glob=False)
        for name in ("reranker", "candidates")
    )
    texts, vectors = read_vectors(folder / "vectors" / "joint-gold")
    kept = texts.is_in(candidates["text"].to_list())
    index = Index(texts.filter(kept), vectors[kept.to_numpy()])
    vector_of = vectors_by_text(folder / "vectors" / "joint-held-out")
    pools = index.pools(held, lambda asked: np.stack([vector_of[text] for text in asked]), depth)
    gold = held.group_by("id", maintain_order=True).agg("references")["references"].to_list()
    return list(pools), gold
