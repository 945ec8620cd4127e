"""Fine-tune a generator to write the sentence that links a choice to the question."""

from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import QUESTIONS
from ecqa.generation.linked.examples import training_examples
from stages.launching import run_shared
from stages.params import Profile
from stages.tuning import tune


def main(params: Profile, folder: Path) -> None:
    questions, linker = QUESTIONS.read(folder / "questions.parquet"), params.linker
    train, val = (
        training_examples(in_split(questions, split, limit), linker.min_overlap)
        for split, limit in (
            ("train", linker.train_questions),
            ("val", linker.generator.val_questions),
        )
    )
    own = params.model_copy(update={"generator": linker.generator})
    tune(own, folder, "linker", None, linker, train, val)


if __name__ == "__main__":
    run_shared(main)
