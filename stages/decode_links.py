"""Write a link for every tuple of the evaluated split."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import PROPERTIES, QUESTIONS
from ecqa.generation.linked.examples import link_example
from ecqa.generation.linked.links import Claim, claims_of
from ecqa.generation.predictions import properties_table
from stages.generating import generate
from stages.launching import run_shared
from stages.params import Profile, Sampling


def main(params: Profile, folder: Path) -> None:
    questions = in_split(QUESTIONS.read(folder / "questions.parquet"), params.eval.split)
    PROPERTIES.write(decode_links(params, folder, claims_of(questions)), folder / "links.parquet")


def decode_links(params: Profile, folder: Path, claims: Sequence[Claim]) -> pl.DataFrame:
    greedy = Sampling(top_k=1, top_p=1, temperature=1, batch_size=params.links.batch_size)
    decoding = params.decoding.model_copy(update={"sampling": greedy})
    own, model = params.model_copy(update={"decoding": decoding}), folder / "models" / "linker"
    examples = {0: list(map(link_example, claims))}
    return properties_table(
        generate(own, folder, "links", model, examples, params.links.max_tokens)
    )


if __name__ == "__main__":
    run_shared(main)
