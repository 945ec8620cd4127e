"""`ecqa score` as a Python function."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

from ecqa.data.text import Protocol
from ecqa.errors import InputError
from ecqa.progress import notify
from ecqa.scoring.catalogue import DEFAULT_TAU
from ecqa.scoring.files import Entries, gold_entries, read_entries, with_labels
from ecqa.scoring.joining import joined_rows, keep_shared, own_rows
from ecqa.scoring.metrics import STS_MODEL, Settings, check_have_tau, load_metric
from ecqa.scoring.results import Result, compared, evaluate
from ecqa.scoring.rows import Question, System, questions_of

PathName = str | PathLike[str]


def score(
    files: PathName | Iterable[PathName],
    references: PathName | None = None,
    metrics: Iterable[str] | None = None,
    *,
    split: Literal["train", "val", "test"] = "test",
    protocol: Protocol = "corrected",
    questions: PathName | None = None,
    shared_rows: bool = False,
    tau: Mapping[str, float] | None = None,
    sts_model: str = STS_MODEL,
) -> list[Result]:
    """Score each file, and test each later one against the first. See docs/scoring.md."""
    paths = [Path(file) for file in ([files] if isinstance(files, str | PathLike) else files)]
    if not paths:
        raise InputError("give at least one file to score")
    gold_path = None if references is None else Path(references)
    gold_folder = gold_path if gold_path and gold_path.is_dir() else None
    question_folder = gold_folder if questions is None else Path(questions)
    names = _metric_names(metrics, has_questions=question_folder is not None)
    settings = Settings(_checked_tau(tau or {}), sts_model)
    loaded = {name: load_metric(name, settings) for name in names}

    predictions = [read_entries(path, protocol) for path in paths]
    for file in predictions:
        if file.rows[0].texts is None:
            raise InputError(f"{file.source}: it has no `properties` or `explanation` to score")
        if file.free_flow != predictions[0].free_flow:
            raise InputError("score properties and free-flow explanations in separate runs")

    known: Mapping[str, Question] = {}
    gold = None
    if gold_folder:
        known, gold = _read_folder(gold_folder, protocol, split, predictions[0].free_flow)
    elif question_folder:
        known, _ = _read_folder(question_folder, protocol, None, predictions[0].free_flow)
    if gold_path and not gold_folder:
        gold = with_labels(read_entries(gold_path, protocol).as_references(), known, spread=True)
    predictions = [with_labels(file, known, spread=gold is not None) for file in predictions]

    made_by = protocol if gold_folder else "given"
    systems = _systems(_system_names(paths), predictions, gold, known, made_by, shared_rows)
    first, *others = [evaluate(system, loaded) for system in systems]
    for result in (first, *others):
        for name in loaded.keys() - result.scores.keys():
            notify(f"{result.system.name}: `{name}` is undefined on every row")
    return [first, *(compared(result, first) for result in others)]


def _systems(
    names: Sequence[str],
    predictions: Sequence[Entries],
    gold: Entries | None,
    questions: Mapping[str, Question],
    protocol: str,
    shared_rows: bool,
) -> list[System]:
    kept: list[tuple[Entries, dict[str, int]]] = [(file, {}) for file in predictions]
    if shared_rows:
        kept = keep_shared([*predictions, gold] if gold else predictions)
        gold = kept.pop()[0] if gold else None
    systems = []
    for name, (file, left_out) in zip(names, kept, strict=True):
        if gold:
            system = joined_rows(name, file, gold, questions, protocol)
        else:
            system = own_rows(name, file, questions)
        systems.append(replace(system, left_out={**left_out, **system.left_out}))
    return systems


def _read_folder(
    folder: Path, protocol: Protocol, split: str | None, free_flow: bool
) -> tuple[Mapping[str, Question], Entries | None]:
    """A split's questions and references, or without a split all the questions alone."""
    # nltk takes a second to import, which a file with its own references does not need.
    from ecqa.data.matching import free_flow_rows, match_tuples
    from ecqa.data.questions import read_questions

    table, _ = read_questions(folder, protocol)
    if not split:
        return questions_of(match_tuples(table.unique("id"), protocol)), None
    table = table.filter(split=split)
    tuples = match_tuples(table, protocol)
    gold = free_flow_rows(table, protocol) if free_flow else tuples
    return questions_of(tuples), gold_entries(gold, f"{folder} ({split})", protocol)


def _metric_names(metrics: Iterable[str] | None, has_questions: bool) -> list[str]:
    needs = "`novel` needs the questions: give their data folder with --questions"
    if metrics is None:
        if not has_questions:
            notify(needs)
        return [*DEFAULT_TAU, "novel"] if has_questions else list(DEFAULT_TAU)
    names = [name.lower() for name in ([metrics] if isinstance(metrics, str) else metrics)]
    if "novel" in names and not has_questions:
        raise InputError(needs)
    return names


def _checked_tau(tau: Mapping[str, float]) -> Mapping[str, float]:
    check_have_tau(tau)
    for name, value in tau.items():
        if not 0 < value <= 1:
            raise InputError(f"τ for {name} must be above 0 and at most 1, not {value}")
    return tau


def _system_names(paths: Sequence[Path]) -> list[str]:
    stems = [path.stem for path in paths]
    return [path.stem if stems.count(path.stem) == 1 else str(path) for path in paths]
