"""Write what the paper's generators learn from."""

import random
from collections.abc import Callable

import polars as pl

from ecqa.data.corpora import properties_of
from ecqa.data.splits import SPLITS, in_split, shuffled
from ecqa.data.tables import CORPUS, QUESTIONS, TUPLES
from ecqa.generation.examples import Example, write_examples
from ecqa.generation.templates import (
    free_flow_examples,
    properties_by_question,
    property_examples,
    sentence_examples,
)
from stages.paragraphs import read_paragraphs
from stages.stage import Stage


def main(stage: Stage) -> None:
    params, folder = stage.params, stage.folder
    tuples, paragraphs = TUPLES.read(folder / "tuples.parquet"), read_paragraphs(folder, "XGF")
    gold = properties_by_question(tuples.unique(["id", "choice"]), "references")

    def split(
        table: pl.DataFrame, examples_of: Callable[[pl.DataFrame], list[Example]]
    ) -> dict[str, list[Example]]:
        val = in_split(table, "val", params.generator.val_questions)
        return {"train": examples_of(in_split(table, "train")), "val": examples_of(val)}

    sentences = split(
        QUESTIONS.read(folder / "questions.parquet"),
        lambda rows: sentence_examples(properties_of(rows, SPLITS, params.data.protocol)),
    )
    facts = shuffled(CORPUS.read(folder / "facts.parquet")["text"], params.seed)
    sentences["train"] += sentence_examples(facts[: params.lm.max_facts])
    # Neighbours are packed into one row, and so into one batch.
    random.Random(params.seed).shuffle(sentences["train"])
    examples = {
        "lm": sentences,
        "xgp": split(tuples.filter(pl.col("references").list.len() > 0), property_examples),
        "xgf-i": split(paragraphs, free_flow_examples),
        "xgf-ii-gold": split(paragraphs, lambda rows: free_flow_examples(rows, gold)),
    }
    for name, by_split in examples.items():
        write_examples(by_split, folder / "examples" / "generators" / f"{name}.parquet")
