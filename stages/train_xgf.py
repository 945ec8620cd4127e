"""Fine-tune XGF-I, or one of XGF-II's steps: on gold properties, then on XGP's."""

from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import PROPERTIES, TUPLES
from ecqa.generation.templates import free_flow_examples, properties_by_question
from ecqa.models import processes
from stages.free_flow import read_paragraphs, write_no_model
from stages.launching import run_shared
from stages.params import Profile
from stages.tuning import tune


def main(params: Profile, folder: Path, name: str) -> None:
    if (free_flow := read_paragraphs(folder, name)) is None:
        processes.disband()
        write_no_model(folder, name)
        return

    properties, start_from, train_questions = None, None, None
    if name == "xgf-ii-gold":
        tuples = TUPLES.read(folder / "tuples.parquet").unique(["id", "choice"])
        properties = properties_by_question(tuples, "references")
    elif name == "xgf-ii":
        generated = PROPERTIES.read(folder / "xgp_for_training.parquet")
        properties = properties_by_question(generated, "properties")
        start_from, train_questions = "xgf-ii-gold", params.xgf_ii.train_questions

    train = free_flow_examples(in_split(free_flow, "train", train_questions), properties)
    val = free_flow_examples(in_split(free_flow, "val", params.generator.val_questions), properties)
    tune(params, folder, name, start_from, params.xgf, train, val)


if __name__ == "__main__":
    run_shared(main)
