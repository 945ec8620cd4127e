"""`ecqa explain` as a Python class."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import polars as pl

from ecqa.data.items import Annotation, Question
from ecqa.data.matching import free_flow_rows, match_tuples
from ecqa.data.questions import row_of
from ecqa.data.tables import QUESTIONS
from ecqa.errors import InputError
from ecqa.explaining.asked import question_of, read_asked
from ecqa.explaining.decoding import decode_by_text
from ecqa.explaining.explanation import ExplainedChoice, Explanation, Property
from ecqa.explaining.linker import Linker
from ecqa.explaining.manifest import find_models
from ecqa.generation.generator import load_generator
from ecqa.generation.linked.paragraph import paragraph_of
from ecqa.generation.predictions import Decoded, explanations_table, properties_table
from ecqa.generation.settings import Sampling
from ecqa.generation.templates import Example, free_flow_examples, property_examples
from ecqa.models.device import find_device

_NO_ANNOTATION = Annotation(id="", positives=[], negatives=[])


class Explainer:
    """Loads a profile's trained systems once. See docs/explaining.md."""

    def __init__(
        self, models: str | PathLike[str] | None = None, systems: str | Sequence[str] = ()
    ) -> None:
        """`systems` names at most one for properties and one for the paragraph."""
        self.folder, self._manifest = find_models(None if models is None else Path(models))
        kinds = self._manifest.properties, self._manifest.free_flow
        self.systems = _chosen([systems] if isinstance(systems, str) else systems, kinds)
        self._properties, self._free_flow = self.systems
        device = find_device(self._manifest.precision)
        linked = {name for name in self.systems if name.endswith("-linked")}
        self._linker = Linker(self.folder, self._manifest, device) if linked else None
        needed = {name for name in self.systems if name.startswith("xg")} - linked
        self._generators = {
            name: load_generator(self.folder / "models" / name, device)
            for name in (needed | {"xgp"} if "xgf-ii" in needed else needed)
        }
        self._retriever = None
        if not self._properties.startswith("xgp"):
            # sentence-transformers takes seconds to import.
            from ecqa.explaining.retriever import load_retriever

            self._retriever = load_retriever(self._properties, self.folder, self._manifest, device)

    def explain(self, question: str, choices: Sequence[str], answer: str) -> Explanation:
        """The answer is one of the choices, or its label: A for the first."""
        return self.explain_all([question_of(question, choices, answer)])[0]

    def explain_file(self, path: str | PathLike[str]) -> list[Explanation]:
        return self.explain_all(read_asked(Path(path)))

    def explain_all(self, questions: Sequence[Question]) -> list[Explanation]:
        if not questions:
            return []
        # Users' ids may repeat.
        table = QUESTIONS.of(
            {**row_of("", question, _NO_ANNOTATION), "id": str(number)}
            for number, question in enumerate(questions)
        )
        tuples = match_tuples(table, self._manifest.protocol)
        linked = self._linker.explain(table) if self._linker else []
        if self._linker and self._properties == "xgp-linked":
            properties = [self._linker.properties(choice) for own in linked for choice in own]
        else:
            properties = self._properties_of(tuples, self._properties)
        if self._free_flow == "xgf-linked":
            paragraphs = list(map(paragraph_of, linked))
        else:
            paragraphs = self._paragraphs(table, tuples, properties)
        explained = zip(tuples["correct"], properties, strict=True)
        return [
            Explanation(
                question.id,
                question.question,
                [
                    ExplainedChoice(label, text, *next(explained))
                    for label, text in zip(question.labels, question.choices, strict=True)
                ],
                paragraph,
                list(self.systems),
            )
            for question, paragraph in zip(questions, paragraphs, strict=True)
        ]

    def _properties_of(self, tuples: pl.DataFrame, system: str) -> list[list[Property]]:
        if self._retriever and system not in self._generators:
            return self._retriever.properties(tuples)
        examples, limit = property_examples(tuples), self._manifest.max_property_tokens
        generated = properties_table(self._decode(system, examples, limit))["properties"]
        return [list(map(Property, texts)) for texts in generated.to_list()]

    def _paragraphs(
        self, table: pl.DataFrame, tuples: pl.DataFrame, properties: list[list[Property]]
    ) -> list[str]:
        groups: dict[str, list[list[str]]] = {}
        if self._free_flow == "xgf-ii":
            # It learnt from XGP's properties.
            read = properties if self._properties == "xgp" else self._properties_of(tuples, "xgp")
            for id_, group in zip(tuples["id"], read, strict=True):
                groups.setdefault(id_, []).append([found.text for found in group])
        examples = free_flow_examples(free_flow_rows(table, self._manifest.protocol), groups)
        decoded = self._decode(self._free_flow, examples, self._manifest.max_free_flow_tokens)
        return explanations_table(decoded)["explanation"].to_list()

    def _decode(self, system: str, examples: Sequence[Example], max_tokens: int) -> Decoded:
        settings = self._manifest
        sampling = Sampling(
            top_k=settings.top_k,
            top_p=settings.top_p,
            temperature=settings.temperature,
            batch_size=settings.batch_size,
        )
        return decode_by_text(
            self._generators[system], examples, settings.seed, sampling, max_tokens
        )


def _chosen(asked: Sequence[str], kinds: Sequence[Sequence[str]]) -> list[str]:
    names, known = [name.lower() for name in asked], [name for kind in kinds for name in kind]
    for name in names:
        if name not in known:
            raise InputError(f"there is no trained system {name!r}; choose from {', '.join(known)}")
    chosen = []
    for kind in kinds:
        first, *others = dict.fromkeys([name for name in names if name in kind] or kind[:1])
        if others:
            raise InputError(f"choose one of {first} and {others[0]}")
        chosen.append(first)
    return chosen
