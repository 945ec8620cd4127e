"""Fine-tune XGP from the language model, or XGP-W from the pretrained model."""

from pathlib import Path

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import TUPLES
from ecqa.generation.templates import property_examples
from stages.launching import run_shared
from stages.params import Profile
from stages.tuning import tune


def main(params: Profile, folder: Path, name: str, start_from: str | None = None) -> None:
    tuples = TUPLES.read(folder / "tuples.parquet").filter(pl.col("references").list.len() > 0)
    train = property_examples(in_split(tuples, "train"))
    val = property_examples(in_split(tuples, "val", params.generator.val_questions))
    tune(params, folder, name, start_from, params.xgp, train, val)


if __name__ == "__main__":
    run_shared(main)
