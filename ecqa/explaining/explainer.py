"""`ecqa explain` as a Python class."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from ecqa.data.answers import Reading
from ecqa.data.files import OMCS_FILE, fact_files
from ecqa.data.items import Question
from ecqa.data.tables import ASKED, CORPUS
from ecqa.data.tuples import right_choices
from ecqa.errors import InputError
from ecqa.explaining.asked import question_of, read_asked
from ecqa.explaining.explanation import ANNOTATED, ExplainedChoice, Explanation, Property
from ecqa.explaining.manifest import find_models
from ecqa.systems.step import Context, Step, adopt_from_project, load_step

# Each kind's default is the first of these that is trained, or else any that is.
_PREFERRED = (
    *("xgp-linked", "xgp", "xgp-w", "silver-joint", "silver-dense-topk", "gold-joint"),
    *("gold-dense-topk", "xgf-linked", "xgf-i", "xgf-ii"),
)


class Explainer:
    """Loads a profile's trained systems once. See docs/explaining.md."""

    def __init__(
        self, models: str | PathLike[str] | None = None, systems: str | Sequence[str] = ()
    ) -> None:
        """`systems` names at most one for properties and one for the paragraph."""
        self.folder, self._manifest = find_models(None if models is None else Path(models))
        asked = [systems] if isinstance(systems, str) else systems
        self.systems = _chosen(asked, self._manifest.trained(self.folder))
        self._steps: dict[str, Step] = {}
        for name in self.systems:
            self._load(name, is_named=name in map(str.lower, asked))

    def explain(
        self,
        question: str,
        choices: Sequence[str] | Mapping[str, Any],
        answer: str | int,
        answer_is: Reading | None = None,
    ) -> Explanation:
        """The answer is one of the choices, or its label: A for the first."""
        return self.explain_all([question_of(question, choices, answer, answer_is=answer_is)])[0]

    def explain_file(
        self,
        path: str | PathLike[str],
        columns: Mapping[str, str] | None = None,
        answer_is: Reading | None = None,
    ) -> list[Explanation]:
        return self.explain_all(read_asked(Path(path), columns, answer_is))

    def explain_all(self, questions: Sequence[Question]) -> list[Explanation]:
        if not questions:
            return []
        # Users' ids may repeat.
        rows = [{**q.model_dump(), "id": str(number)} for number, q in enumerate(questions)]
        asked = ASKED.of(rows)

        @cache
        def made(name: str) -> pl.DataFrame:
            return self._steps[name](asked, *map(made, self._manifest.steps[name].reads))

        properties, paragraphs = {}, {}
        for name in self.systems:
            for row in made(name).iter_rows(named=True):
                if _writes_paragraphs(name):
                    paragraphs[row["id"]] = row["explanation"]
                else:
                    properties[row["id"], row["choice"]] = self._properties(name, row)
        return [
            Explanation(
                question.id,
                question.question,
                [
                    ExplainedChoice(label, text, correct, properties.get((row["id"], label), []))
                    for label, text, correct in zip(
                        question.labels, question.choices, right_choices(row), strict=True
                    )
                ],
                paragraphs.get(row["id"], ""),
                list(self.systems),
            )
            for question, row in zip(questions, rows, strict=True)
        ]

    def _load(self, name: str, is_named: bool) -> None:
        if name not in self._steps:
            stored = self._manifest.steps[name]
            # Code in the current folder runs only for a system that the caller asked for.
            if is_named:
                adopt_from_project(stored.module)
            self._steps[name] = load_step(stored.module, Context(self.folder, name), stored.params)
            for earlier in stored.reads:
                self._load(earlier, is_named)

    def _properties(self, system: str, row: dict[str, Any]) -> list[Property]:
        scores = row.get("scores") or [None] * len(row["properties"])
        return [
            Property(text)
            if score is None
            else Property(text, self._source(system, text), round(score, 3))
            for text, score in dict(zip(row["properties"], scores, strict=True)).items()
        ]

    def _source(self, system: str, text: str) -> str:
        is_fact = system.startswith("silver-") and text in self._facts
        return self._facts_source if is_fact else ANNOTATED

    @cached_property
    def _facts(self) -> set[str]:
        return set(CORPUS.read(self.folder / "facts.parquet")["text"])

    @cached_property
    def _facts_source(self) -> str:
        raw = self.folder / "raw"
        names = ["OMCS"] * (raw / OMCS_FILE).exists() + [path.name for path in fact_files(raw)]
        return self._manifest.facts_source or " or ".join(names) or "facts"


def _writes_paragraphs(system: str) -> bool:
    return system.startswith("xgf-")


def _chosen(asked: Sequence[str], trained: Collection[str]) -> list[str]:
    """One for the properties and one for the paragraph, as far as either kind is trained."""
    known = list(dict.fromkeys([*(name for name in _PREFERRED if name in trained), *trained]))
    names, chosen = [name.lower() for name in asked], []
    for name in names:
        if name not in known:
            raise InputError(f"there is no trained system {name!r}; choose from {', '.join(known)}")
    for paragraphs in (False, True):
        kind = [name for name in known if _writes_paragraphs(name) == paragraphs]
        own = list(dict.fromkeys(name for name in names if name in kind)) or kind[:1]
        if len(own) > 1:
            raise InputError(f"choose one of {own[0]} and {own[1]}")
        chosen += own
    return chosen
