"""Train the joint retriever's reranker, on the questions that its ranker never saw."""

from pathlib import Path

from ecqa.data.corpora import properties_of
from ecqa.data.splits import in_split
from ecqa.data.tables import QUESTIONS, TUPLES
from ecqa.retrieval.joint.candidates import Pool
from ecqa.retrieval.joint.reranker import Boosting, train_reranker
from ecqa.retrieval.training import hold_out
from stages.joint import find_pools
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    boosting = Boosting(**params.joint.reranker.model_dump())
    reranker = train_reranker(*held_out_pools(params, folder), boosting, params.seed)
    reranker.save(folder / "models" / "reranker")


def held_out_pools(params: Profile, folder: Path) -> tuple[list[Pool], list[list[list[str]]]]:
    """The pools, and the references of their choices."""
    train = in_split(TUPLES.read(folder / "tuples.parquet"), "train")
    _, held = hold_out(train, params.joint.ranker.held_out, params.seed)
    # Not even as a wrong candidate may a val or test annotation teach it anything.
    questions = QUESTIONS.read(folder / "questions.parquet")
    only = properties_of(questions, ["train"], params.data.protocol)
    gold = held.group_by("id", maintain_order=True).agg("references")["references"].to_list()
    return list(find_pools(params, folder, held, "gold", only)), gold


if __name__ == "__main__":
    run(main)
