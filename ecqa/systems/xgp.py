"""XGP and XGP-W, which write the properties of one tuple."""

from typing import Annotated

import polars as pl

from ecqa.data.tuples import asked_tuples
from ecqa.generation.predictions import properties_table
from ecqa.generation.templates import property_examples
from ecqa.settings import at
from ecqa.systems.generating import Sampled, load_writer
from ecqa.systems.step import Context, Step


class Settings(Sampled):
    max_tokens: Annotated[int, at("decoding.max_property_tokens")]


def load(context: Context, settings: Settings) -> Step:
    model = context.folder / "models" / context.name
    write = load_writer(
        context, model, settings.precision, settings.sampling, settings.max_tokens, settings.seeds
    )

    def explain(asked: pl.DataFrame) -> pl.DataFrame:
        examples = property_examples(asked_tuples(asked, settings.protocol))
        return properties_table(write(lambda _: examples))

    return explain
