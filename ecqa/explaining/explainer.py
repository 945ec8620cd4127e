"""`ecqa explain` as a Python class."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import polars as pl

from ecqa.data.answers import Reading
from ecqa.data.files import OMCS_FILE, fact_files
from ecqa.data.items import Question
from ecqa.data.tables import ASKED, CORPUS
from ecqa.data.tuples import right_choices
from ecqa.explaining.asked import question_of, read_asked
from ecqa.explaining.choosing import choose, writes_paragraphs
from ecqa.explaining.explanation import ANNOTATED, ExplainedChoice, Explanation, Property
from ecqa.progress import notify
from ecqa.systems.step import Context, Step, adopt_from_project, load_step

# Told of a question's place among those asked, a choice's label, and its text so far.
Watcher = Callable[[int, str, str], None]
_TOYS = ". They are toys, which only show that the pipeline runs, and may write nonsense"


class Explainer:
    """Loads its systems once. See docs/explaining.md."""

    def __init__(
        self,
        models: str | PathLike[str] | None = None,
        systems: str | Sequence[str] = (),
        **prompted: Any,
    ) -> None:
        """`systems` names at most one for properties and one for the paragraph.

        `prompted` changes those of the prompted systems' parameters, such as `model` and `server`.
        """
        named = [name.lower() for name in ([systems] if isinstance(systems, str) else systems)]
        changes = {
            name: fspath(value) if isinstance(value, PathLike) else value
            for name, value in prompted.items()
            if value is not None
        }
        chosen = choose(None if models is None else Path(models), named, changes)
        self.folder, self.systems = chosen.folder or Path(), chosen.systems
        self._manifest, self._steps = chosen.manifest, dict[str, Step]()
        self._watcher: Watcher | None = None
        if chosen.folder:
            is_toy = chosen.folder.resolve().name == "sample"
            notify(f"Loading the systems in {chosen.folder}{_TOYS * is_toy}")
        for name in self.systems:
            self._load(name, is_named=name in named)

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

    def explain_all(
        self, questions: Sequence[Question], watcher: Watcher | None = None
    ) -> list[Explanation]:
        if not questions:
            return []
        self._watcher = watcher
        # Users' ids may repeat.
        rows = [{**q.model_dump(), "id": str(number)} for number, q in enumerate(questions)]
        asked = ASKED.of(rows)

        @cache
        def made(name: str) -> pl.DataFrame:
            return self._steps[name](asked, *map(made, self._manifest.steps[name].reads))

        properties, paragraphs = {}, {}
        for name in self.systems:
            for row in made(name).iter_rows(named=True):
                if writes_paragraphs(name):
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
            context = Context(self.folder, name, watcher=self._watch)
            self._steps[name] = load_step(stored.module, context, stored.params)
            for earlier in stored.reads:
                self._load(earlier, is_named)

    def _watch(self, id_: str, label: str, text: str) -> None:
        if self._watcher:
            self._watcher(int(id_), label, text)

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
