"""Give each choice a definition beside its link, and join them into paragraphs."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from pathlib import Path

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import CORPUS, EXPLANATIONS, PROPERTIES, QUESTIONS
from ecqa.generation.linked.links import Claim, claims_of
from ecqa.generation.linked.paragraph import Linked, paragraph_of
from ecqa.retrieval.definitions import Definitions
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    questions = in_split(QUESTIONS.read(folder / "questions.parquet"), params.eval.split)
    links = PROPERTIES.read(folder / "links.parquet")
    linked = linked_by_question(params, folder, claims_of(questions), links)
    PROPERTIES.write(properties_of(linked), folder / "predictions" / "xgp-linked.parquet")
    EXPLANATIONS.write(paragraphs_of(linked), folder / "predictions" / "xgf-linked.parquet")


def properties_of(linked: Mapping[str, list[Linked]]) -> pl.DataFrame:
    return PROPERTIES.of(
        {"seed": 0, "id": id_, "choice": choice.claim.label, "properties": choice.properties}
        for id_, choices in linked.items()
        for choice in choices
    )


def paragraphs_of(
    linked: Mapping[str, list[Linked]], write: Callable[[list[Linked]], str] = paragraph_of
) -> pl.DataFrame:
    return EXPLANATIONS.of(
        {"seed": 0, "id": id_, "explanation": write(choices)} for id_, choices in linked.items()
    )


def linked_by_question(
    params: Profile, folder: Path, claims: Iterable[Claim], links: pl.DataFrame
) -> dict[str, list[Linked]]:
    definitions = Definitions(CORPUS.read(folder / "models" / "definitions.parquet")["text"])
    link_of = {(id_, label): " ".join(texts) for _, id_, label, texts in links.iter_rows()}
    support = params.definitions.min_support

    def linked(claim: Claim) -> Linked:
        found = definitions.best(claim.choice, support.right if claim.correct else support.wrong)
        return Linked(claim, found.text if found else "", link_of[claim.id, claim.label])

    return {id_: list(map(linked, own)) for id_, own in groupby(claims, lambda claim: claim.id)}


if __name__ == "__main__":
    run(main)
