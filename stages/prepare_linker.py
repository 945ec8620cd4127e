"""Write the links that the linker learns from, and the definitions that go beside its own."""

import polars as pl

from ecqa.data.clauses import all_clauses
from ecqa.data.splits import in_split
from ecqa.data.subsets import disjoint
from ecqa.data.tables import CORPUS, QUESTIONS
from ecqa.generation.examples import write_examples
from ecqa.generation.linked.examples import training_examples
from ecqa.retrieval.definitions import is_definition
from stages.stage import Stage


def main(stage: Stage) -> None:
    linker, folder = stage.params.linker, stage.folder
    questions = disjoint(QUESTIONS.read(folder / "questions.parquet"))
    limits = {"train": linker.train_questions, "val": linker.generator.val_questions}
    examples = {
        split: training_examples(in_split(questions, split, limit), linker.min_overlap)
        for split, limit in limits.items()
    }
    write_examples(examples, folder / "examples" / "linker.parquet")
    texts = sorted(filter(is_definition, all_clauses(in_split(questions, "train"))))
    definitions = pl.DataFrame({"text": texts}, dict(CORPUS.columns))
    CORPUS.write(definitions, folder / "models" / "definitions.parquet")
