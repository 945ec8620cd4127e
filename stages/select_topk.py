"""Select the top k of each ranking."""

from pathlib import Path

from ecqa.retrieval.topk import select_top_k
from stages.params import Profile
from stages.run import run
from stages.selecting import read_ranked, write_selected


def main(params: Profile, folder: Path, corpus: str, ranker: str) -> None:
    ranked = read_ranked(folder, f"{corpus}-{ranker}", params.eval.split)
    selected = select_top_k(ranked, params.retrieval.topk.right, params.retrieval.topk.wrong)
    write_selected(ranked, selected, folder, f"{corpus}-{ranker}-topk")


if __name__ == "__main__":
    run(main)
