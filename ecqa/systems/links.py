"""The linked generators' first step: a sentence that links each choice to its question."""

import polars as pl

from ecqa.generation.linked.examples import link_example
from ecqa.generation.linked.links import claims_of
from ecqa.generation.predictions import properties_table
from ecqa.generation.settings import Links, greedy
from ecqa.models.settings import Precision
from ecqa.settings import Picked
from ecqa.systems.generating import load_writer
from ecqa.systems.step import Context, Step


class Settings(Picked):
    precision: Precision
    links: Links


def load(context: Context, settings: Settings) -> Step:
    model, links = context.folder / "models" / "linker", settings.links
    sampling = greedy(links.batch_size)
    write = load_writer(context, model, settings.precision, sampling, links.max_tokens)

    def link(asked: pl.DataFrame) -> pl.DataFrame:
        return properties_table(write(lambda _: list(map(link_example, claims_of(asked)))))

    return link
