"""Sample several links for every tuple of the evaluated split."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import PROPERTIES, QUESTIONS
from ecqa.generation.linked.examples import link_example, link_text, sample_seeds
from ecqa.generation.linked.links import Claim, claims_of
from stages.generating import generate
from stages.launching import run_shared
from stages.params import Profile


def main(params: Profile, folder: Path) -> None:
    questions = in_split(QUESTIONS.read(folder / "questions.parquet"), params.eval.split)
    PROPERTIES.write(sample_links(params, folder, claims_of(questions)), folder / "links.parquet")


def sample_links(params: Profile, folder: Path, claims: Sequence[Claim]) -> pl.DataFrame:
    """A row's `properties` are its samples, repeats included."""
    links, examples = params.links, list(map(link_example, claims))
    seeds = [own for seed in params.decoding.seeds for own in sample_seeds(seed, links.samples)]
    decoding = params.decoding.model_copy(update={"sampling": links.sampling})
    own, model = params.model_copy(update={"decoding": decoding}), folder / "models" / "linker"
    decoded = generate(
        own, folder, "links", model, dict.fromkeys(seeds, examples), links.max_tokens
    )
    samples: dict[tuple[int | str, ...], list[str]] = {}
    for seed, example, texts in decoded:
        samples.setdefault((seed // links.samples, *example.key), []).append(link_text(texts))
    return PROPERTIES.of(
        {"seed": seed, "id": id_, "choice": choice, "properties": texts}
        for (seed, id_, choice), texts in samples.items()
    )


if __name__ == "__main__":
    run_shared(main)
