"""XGP's first step: a language model of train properties and OMCS facts."""

import random
from pathlib import Path

from ecqa.data.corpora import properties_of
from ecqa.data.splits import in_split, shuffled
from ecqa.data.tables import CORPUS, QUESTIONS
from ecqa.generation.templates import sentence_examples
from stages.launching import run_shared
from stages.params import Profile
from stages.tuning import tune


def main(params: Profile, folder: Path) -> None:
    questions, protocol = QUESTIONS.read(folder / "questions.parquet"), params.data.protocol
    facts = shuffled(CORPUS.read(folder / "facts.parquet")["text"], params.seed)
    train = properties_of(questions, ["train"], protocol) + facts[: params.lm.max_facts]
    # Neighbours are packed into one row, and so into one batch.
    random.Random(params.seed).shuffle(train)
    val = properties_of(
        in_split(questions, "val", params.generator.val_questions), ["val"], protocol
    )
    tune(params, folder, "lm", None, params.lm, sentence_examples(train), sentence_examples(val))


if __name__ == "__main__":
    run_shared(main)
