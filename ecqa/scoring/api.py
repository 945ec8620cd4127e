"""`ecqa score` from Python."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ecqa.data.answers import Reading
from ecqa.data.columns import Columns, Sheet
from ecqa.data.options import one_of
from ecqa.data.questions import Part
from ecqa.data.text import Protocol
from ecqa.errors import InputError
from ecqa.progress import notify
from ecqa.scoring.accuracy import accuracy_of
from ecqa.scoring.agreement import Agreement, agreement
from ecqa.scoring.catalogue import CATALOGUE, DEFAULT_METRICS
from ecqa.scoring.echo import echo_beside
from ecqa.scoring.files import COLUMNS, Entries, predictions_in
from ecqa.scoring.gold import read_gold, read_known_questions
from ecqa.scoring.inputs import named_tables
from ecqa.scoring.joining import check_same_kind, counting_left_out, joined_rows, own_rows
from ecqa.scoring.labels import with_labels
from ecqa.scoring.metrics import STS_MODEL, Metric, Settings, checked_tau, load_metric, names_of
from ecqa.scoring.mismatches import nothing_shared
from ecqa.scoring.ratings import rated, rated_entries
from ecqa.scoring.results import Result, against_the_first, evaluate
from ecqa.scoring.rows import System
from ecqa.scoring.sharing import keep, shared_keys

_NEEDS_QUESTIONS = "needs the questions: give them with --questions, as in --questions ecqa"


def score(
    files: Any, references: Any = None, metrics: Iterable[str] | None = None, **options: Any
) -> list[Result]:
    """Score each system, and test each later one against the first. `Scorer` has the options."""
    return Scorer(references, metrics, **options).score(files)


class Scorer:
    """Loads the references and the metrics once. See docs/scoring.md."""

    def __init__(
        self,
        references: Any = None,
        metrics: Iterable[str] | None = None,
        *,
        split: Part | None = None,
        split_seed: int | None = None,
        protocol: Protocol = "corrected",
        questions: Any = None,
        columns: Mapping[str, str] | None = None,
        answer_is: Reading | None = None,
        choice_is: Reading | None = None,
        shared_rows: bool = False,
        controls: bool = False,
        tau: Mapping[str, float] | None = None,
        sts_model: str = STS_MODEL,
    ) -> None:
        split = one_of(Part, split, "split")
        self._protocol: Protocol = one_of(Protocol, str(protocol), "protocol")
        self._answer_is = one_of(Reading, answer_is, "answer_is")
        self._choice_is = one_of(Reading, choice_is, "choice_is")
        self._columns = Columns(columns, COLUMNS)
        self._shared_rows, self._controls = shared_rows, controls
        settings = Settings(checked_tau(tau or {}), sts_model)
        names = DEFAULT_METRICS if metrics is None else names_of(metrics)

        self._gold = None
        if references is not None:
            self._gold = read_gold(references, self._columns, self._protocol, split, split_seed)
        self._questions = dict(self._gold.questions) if self._gold else {}
        self._made_by = self._protocol if self._questions else "given"
        if not self._questions and split not in (None, "all"):
            notify("--split chooses among a data set's questions, and these references are not one")
        if not self._questions and self._protocol == "released":
            self._made_by = "given-released"
        if questions is not None:
            self._questions = read_known_questions(questions, self._protocol) | self._questions

        if not self._questions and controls:
            raise InputError(f"--controls {_NEEDS_QUESTIONS}")
        self._metrics: dict[str, Metric] = {}
        for name in names:
            if self._questions or not CATALOGUE[name].needs_questions:
                self._metrics[name] = load_metric(name, settings)
            elif metrics is None:
                notify(f"`{name}` {_NEEDS_QUESTIONS}")
            else:
                raise InputError(f"`{name}` {_NEEDS_QUESTIONS}")

    def score(self, systems: Any) -> list[Result]:
        """A file, a list of dicts, a data frame or a Dataset; or several, listed or by name."""
        names, predictions = self._read(systems)
        scored = self._systems(names, predictions)
        own_metrics = [self._metrics_for(file) for file in predictions]
        if self._controls:
            scored.append(echo_beside(scored[0]))
            own_metrics.append(self._metrics)
        results = list(map(evaluate, scored, own_metrics, strict=True))
        for result in results:
            for name in self._metrics.keys() - result.scores.keys():
                notify(f"{result.system.name!r}: `{name}` is undefined on every row")
        return against_the_first(results)

    __call__ = score

    def agreement(self, sheet: Sheet) -> Agreement:
        """Of each metric with a table's ratings. `ecqa.calibrate` reads the table."""
        entries = rated_entries(sheet, self._questions, self._protocol, not self._gold)
        gold = self._references_for(entries)
        return agreement(rated(sheet, entries, gold, self._questions, self._made_by), self._metrics)

    def _read(self, systems: Any) -> tuple[list[str], list[Entries]]:
        named = named_tables(systems)
        sheets = [self._columns.read(table, name) for name, table in named]
        gold_sheets = [self._gold.sheet] if self._gold and self._gold.sheet else []
        self._columns.check_found(sheets + gold_sheets)
        files = [predictions_in(sheet, self._protocol, not self._gold) for sheet in sheets]
        for file in files:
            check_same_kind(files[0], file)
        spread = self._gold is not None
        labelled = [with_labels(f, self._questions, spread, self._choice_is) for f in files]
        return [name for name, _ in named], labelled

    def _references_for(self, file: Entries) -> Entries | None:
        gold = self._gold.entries(file.free_flow) if self._gold else None
        if gold and self._gold and self._gold.sheet:
            check_same_kind(file, gold)
            tie_break = self._choice_is if self._choice_is in ("label", "text") else None
            gold = with_labels(gold, self._questions, True, tie_break)
        return gold

    def _systems(self, names: Sequence[str], files: Sequence[Entries]) -> list[System]:
        gold = self._references_for(files[0])
        if not self._shared_rows:
            return [self._system(name, file, gold) for name, file in zip(names, files, strict=True)]
        everything = [*files, gold] if gold else files
        if not (shared := shared_keys(everything)):
            # Joining knows more of the causes, such as another split.
            for file in files:
                if gold and not shared_keys([file, gold]):
                    self._system("", file, gold)
            raise nothing_shared(everything)
        gold, gold_left_out = keep(gold, shared) if gold else (None, [])
        kept = (keep(file, shared) for file in files)
        return [
            counting_left_out(self._system(name, file, gold), left_out, gold_left_out)
            for name, (file, left_out) in zip(names, kept, strict=True)
        ]

    def _system(self, name: str, file: Entries, gold: Entries | None) -> System:
        if not (gold and self._gold):
            return own_rows(name, file, self._questions, self._made_by)
        system = joined_rows(name, file, gold, self._questions, self._made_by, self._gold.splits)
        return replace(system, left_out={**system.left_out, **self._gold.dropped})

    def _metrics_for(self, file: Entries) -> dict[str, Metric]:
        accuracy = accuracy_of(file, self._questions, self._answer_is)
        return {**self._metrics, "accuracy": accuracy} if accuracy else self._metrics
