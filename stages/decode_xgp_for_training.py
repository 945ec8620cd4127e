"""Generate the properties on which XGF-II's second step trains and validates."""

from pathlib import Path

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import PROPERTIES, TUPLES
from ecqa.generation.predictions import properties_table
from ecqa.generation.templates import property_examples
from stages.generating import generate
from stages.launching import run_shared
from stages.params import Profile


def main(params: Profile, folder: Path) -> None:
    tuples = TUPLES.read(folder / "tuples.parquet")
    train = in_split(tuples, "train", params.xgf_ii.train_questions)
    val = in_split(tuples, "val", params.generator.val_questions)
    # The released splits overlap.
    distinct = pl.concat([train, val]).unique(["id", "choice"], keep="first", maintain_order=True)
    examples = {params.seed: property_examples(distinct)}
    model, max_tokens = folder / "models" / "xgp", params.decoding.max_property_tokens
    decoded = generate(params, folder, "xgp-for-training", model, examples, max_tokens)
    PROPERTIES.write(properties_table(decoded), folder / "xgp_for_training.parquet")


if __name__ == "__main__":
    run_shared(main)
