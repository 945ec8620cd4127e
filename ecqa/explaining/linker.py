"""The linked generators, loaded once to explain new questions."""

from itertools import groupby
from pathlib import Path

import polars as pl

from ecqa.data.tables import CORPUS
from ecqa.explaining.decoding import decode_by_text
from ecqa.explaining.explanation import ANNOTATED, Property
from ecqa.explaining.manifest import Manifest
from ecqa.generation.generator import load_generator
from ecqa.generation.linked.examples import link_example
from ecqa.generation.linked.links import Claim, claims_of
from ecqa.generation.linked.paragraph import Linked
from ecqa.generation.predictions import properties_table
from ecqa.generation.settings import Sampling
from ecqa.models.device import Device
from ecqa.retrieval.definitions import Definition, Definitions


class Linker:
    def __init__(self, folder: Path, manifest: Manifest, device: Device) -> None:
        models, self._settings = folder / "models", manifest.linking
        self._generator = load_generator(models / "linker", device)
        self._definitions = Definitions(CORPUS.read(models / "definitions.parquet")["text"])

    def explain(self, questions: pl.DataFrame) -> list[list[Linked]]:
        """Each question's choices."""
        claims, settings = claims_of(questions), self._settings
        greedy = Sampling(top_k=1, top_p=1, temperature=1, batch_size=settings.batch_size)
        examples = list(map(link_example, claims))
        decoded = decode_by_text(self._generator, examples, 0, greedy, settings.max_tokens)
        links = properties_table(decoded)["properties"].list.join(" ")
        linked = [
            Linked(claim, found.text if (found := self._definition(claim)) else "", link)
            for claim, link in zip(claims, links, strict=True)
        ]
        return [list(own) for _, own in groupby(linked, lambda choice: choice.claim.id)]

    def properties(self, choice: Linked) -> list[Property]:
        found = self._definition(choice.claim)
        return [
            Property(text, ANNOTATED, round(found.support, 3))
            if found and text == found.text
            else Property(text)
            for text in choice.properties
        ]

    def _definition(self, claim: Claim) -> Definition | None:
        least = self._settings.right_support if claim.correct else self._settings.wrong_support
        return self._definitions.best(claim.choice, least)
