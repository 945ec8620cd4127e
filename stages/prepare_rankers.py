"""Write what the rankers and the reranker learn from."""

import polars as pl

from ecqa.data.corpora import properties_of
from ecqa.data.splits import in_split
from ecqa.data.subsets import disjoint, hold_out
from ecqa.data.tables import CORPUS, QUESTIONS, TUPLES
from ecqa.retrieval.joint.candidates import texts_to_encode
from stages.stage import Stage


def main(stage: Stage) -> None:
    params, folder = stage.params, stage.folder
    published = TUPLES.read(folder / "tuples.parquet")
    tuples = disjoint(published)
    train, held = hold_out(in_split(tuples, "train"), params.joint.ranker.held_out, params.seed)
    examples = {
        "ranker": published.filter(pl.col("split") != "test"),
        "joint-ranker": pl.concat([train, in_split(tuples, "val")]),
        "reranker": held,
    }
    for name, table in examples.items():
        TUPLES.write(table, folder / "examples" / "rankers" / f"{name}.parquet")

    # Not even as a wrong candidate may a val or test annotation teach the reranker anything.
    questions = disjoint(QUESTIONS.read(folder / "questions.parquet"))
    candidates = sorted(set(properties_of(questions, ["train"], params.data.protocol)))
    corpora = {
        "examples/rankers/candidates.parquet": candidates,
        "corpora/joint-held-out.parquet": texts_to_encode(held),
    }
    for path, texts in corpora.items():
        CORPUS.write(pl.DataFrame({"text": texts}), folder / path)
