"""XGF-I, which writes a paragraph, and XGF-II, which first reads XGP's properties."""

from pathlib import Path
from typing import Annotated

import polars as pl

from ecqa.data.tables import EXPLANATIONS
from ecqa.data.tuples import asked_free_flow
from ecqa.generation.examples import Example
from ecqa.generation.predictions import explanations_table
from ecqa.generation.templates import free_flow_examples, properties_by_question
from ecqa.models.settings import LEFT_OUT
from ecqa.settings import at
from ecqa.systems.generating import Sampled, load_writer
from ecqa.systems.step import Context, Step


class Settings(Sampled):
    max_tokens: Annotated[int, at("decoding.max_free_flow_tokens")]


def load(context: Context, settings: Settings) -> Step:
    model = context.folder / "models" / context.name
    if (model / LEFT_OUT).exists():
        return lambda *_: EXPLANATIONS.of([])
    return paragraphs_by(model, context, settings)


def paragraphs_by(model: str | Path, context: Context, settings: Settings) -> Step:
    write = load_writer(
        context, model, settings.precision, settings.sampling, settings.max_tokens, settings.seeds
    )

    def explain(asked: pl.DataFrame, generated: pl.DataFrame | None = None) -> pl.DataFrame:
        questions = asked_free_flow(asked, settings.protocol)

        def prompts(seed: int) -> list[Example]:
            if generated is None:
                return free_flow_examples(questions)
            properties = properties_by_question(generated.filter(seed=seed), "properties")
            return free_flow_examples(questions, properties)

        return explanations_table(write(prompts))

    return explain
