"""Give each choice its best link and a definition, and join them into paragraphs."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import CORPUS, EXPLANATIONS, PROPERTIES, QUESTIONS
from ecqa.generation.linked.links import Claim, choose_link, claims_of
from ecqa.generation.linked.paragraph import Linked, paragraph_of
from ecqa.retrieval.definitions import Definitions
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    questions = in_split(QUESTIONS.read(folder / "questions.parquet"), params.eval.split)
    links, claims = PROPERTIES.read(folder / "links.parquet"), claims_of(questions)
    properties, paragraphs = [], []
    for (seed,), samples in links.group_by("seed"):
        for id_, choices in linked_by_question(params, folder, claims, samples).items():
            key = {"seed": seed, "id": id_}
            paragraphs.append({**key, "explanation": paragraph_of(choices)})
            properties += [
                {**key, "choice": choice.claim.label, "properties": choice.properties}
                for choice in choices
            ]
    PROPERTIES.write(PROPERTIES.of(properties), folder / "predictions" / "xgp-linked.parquet")
    EXPLANATIONS.write(EXPLANATIONS.of(paragraphs), folder / "predictions" / "xgf-linked.parquet")


def linked_by_question(
    params: Profile, folder: Path, claims: Iterable[Claim], links: pl.DataFrame
) -> dict[str, list[Linked]]:
    definitions = Definitions(CORPUS.read(folder / "models" / "definitions.parquet")["text"])
    samples = {(id_, label): texts for _, id_, label, texts in links.iter_rows()}
    support = params.definitions.min_support

    def linked(claim: Claim) -> Linked:
        found = definitions.best(claim.choice, support.right if claim.correct else support.wrong)
        link = choose_link(claim, samples[claim.id, claim.label])
        return Linked(claim, found.text if found else "", link)

    return {id_: list(map(linked, own)) for id_, own in groupby(claims, lambda claim: claim.id)}


if __name__ == "__main__":
    run(main)
