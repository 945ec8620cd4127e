"""`xgp-linked` and `xgf-linked`: a retrieved definition beside each link."""

from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Annotated

import polars as pl

from ecqa.data.tables import CORPUS, EXPLANATIONS
from ecqa.generation.linked.links import Claim, claims_of
from ecqa.generation.linked.paragraph import Linked, paragraph_of
from ecqa.retrieval.definitions import Definitions
from ecqa.retrieval.settings import Support
from ecqa.settings import Picked, at
from ecqa.systems.step import Context, Step

ByQuestion = Mapping[str, list[Linked]]


class Settings(Picked):
    min_support: Annotated[Support, at("definitions.min_support")]


def load(context: Context, settings: Settings) -> Step:
    define = load_definer(context, settings)
    compose = paragraphs_of if context.name.startswith("xgf") else properties_of
    return lambda asked, links: compose(define(asked, links))


def load_definer(
    context: Context, settings: Settings
) -> Callable[[pl.DataFrame, pl.DataFrame], ByQuestion]:
    clauses = CORPUS.read(context.folder / "models" / "definitions.parquet")["text"]
    definitions, least = Definitions(clauses), settings.min_support

    def define(asked: pl.DataFrame, links: pl.DataFrame) -> ByQuestion:
        link_of = {(id_, label): " ".join(texts) for _, id_, label, texts in links.iter_rows()}

        def linked(claim: Claim) -> Linked:
            link = link_of[claim.id, claim.label]
            found = definitions.best(claim.choice, least.right if claim.correct else least.wrong)
            if found is None:
                return Linked(claim, "", link)
            return Linked(claim, found.text, link, found.support)

        by_question = groupby(claims_of(asked), lambda claim: claim.id)
        return {id_: list(map(linked, own)) for id_, own in by_question}

    return define


def properties_of(linked: ByQuestion) -> pl.DataFrame:
    rows = [
        (id_, c.claim.label, c.properties, c.scores)
        for id_, choices in linked.items()
        for c in choices
    ]
    lists = {"properties": pl.List(pl.String), "scores": pl.List(pl.Float64)}
    return pl.DataFrame(rows, {"id": pl.String, "choice": pl.String, **lists}, orient="row")


def paragraphs_of(
    linked: ByQuestion, write: Callable[[list[Linked]], str] = paragraph_of
) -> pl.DataFrame:
    return EXPLANATIONS.of(
        {"seed": 0, "id": id_, "explanation": write(choices)} for id_, choices in linked.items()
    )
