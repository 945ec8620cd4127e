"""Set predictions beside their references: by id and choice, never by position."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ecqa.errors import InputError, a_few
from ecqa.scoring.files import Entries, Entry
from ecqa.scoring.rows import Question, Row, System, Texts

Key = tuple[str | None, str | None]


def own_rows(name: str, predictions: Entries, questions: Mapping[str, Question]) -> System:
    """Score a file against the references that it carries, row by row."""
    if any(entry.references is None for entry in predictions.rows):
        raise InputError(
            f"{predictions.source}: it has no `references` or `reference` column; "
            "give a data folder or a file with --references"
        )
    rows = [_row(entry, [entry.texts or ()], questions) for entry in predictions.rows]
    return _with_references(System(name, predictions.free_flow, rows, "given"), predictions.source)


def joined_rows(
    name: str,
    predictions: Entries,
    references: Entries,
    questions: Mapping[str, Question],
    protocol: str,
) -> System:
    if predictions.free_flow != references.free_flow:
        raise InputError(
            f"one of {predictions.source} and {references.source} holds properties, "
            "and the other free-flow explanations"
        )
    joinable = [entry for entry in references.rows if entry.id]
    gold = _one_for_each_key(joinable, "references")
    unknown = [f"{_describe(e)} ({e.where})" for e in predictions.rows if _key(e) not in gold]
    if unknown:
        raise InputError(
            f"{len(unknown)} predictions are not among the references in {references.source}: "
            f"{a_few(unknown, 3)}. Check --split; add --questions if one file gives choices by "
            "label and the other by text; or leave them out with --shared-rows"
        )
    runs = [
        _one_for_each_key([entry for entry in predictions.rows if entry.seed == seed], "texts")
        for seed in sorted({entry.seed for entry in predictions.rows})
    ]
    rows, missing = [], 0
    for key, entry in gold.items():
        found = [run[key] for run in runs if key in run]
        missing += len(found) < len(runs) and bool(entry.references)
        if entry.correct is None and found:
            entry = replace(entry, correct=found[0].correct)
        texts = [(run[key].texts or ()) if key in run else () for run in runs]
        rows.append(_row(entry, texts, questions))
    left_out = {"references with no id": len(references.rows) - len(joinable)}
    system = System(name, predictions.free_flow, rows, protocol, missing, left_out)
    return _with_references(system, references.source)


def keep_shared(files: Sequence[Entries]) -> list[tuple[Entries, dict[str, int]]]:
    """Each file's rows with a key that occurs once in every file, and counts of the others."""
    repeated = []
    for file in files:
        counts = Counter((_key(entry), entry.seed) for entry in file.rows)
        repeated.append({key for (key, _), count in counts.items() if count > 1})
    keys = [{_key(entry) for entry in file.rows if entry.id} for file in files]
    shared = set.intersection(*keys) - set.union(*repeated)
    if not shared:
        raise InputError(
            "the files share no rows. Add --questions if one gives choices by label and another "
            "by text"
        )

    def reason(entry: Entry, repeats: set[Key]) -> str:
        if not entry.id:
            return "rows with no id"
        return "rows with a repeated key" if _key(entry) in repeats else "rows not in every file"

    return [
        (
            replace(file, rows=[entry for entry in file.rows if _key(entry) in shared]),
            dict(Counter(reason(e, repeats) for e in file.rows if _key(e) not in shared)),
        )
        for file, repeats in zip(files, repeated, strict=True)
    ]


def _one_for_each_key(entries: Sequence[Entry], field: str) -> dict[Key, Entry]:
    first: dict[Key, Entry] = {}
    conflicts = [
        f"{_describe(entry)} ({earlier.where} and {entry.where})"
        for entry in entries
        if getattr(earlier := first.setdefault(_key(entry), entry), field) != getattr(entry, field)
    ]
    if conflicts:
        raise InputError(
            f"{len(conflicts)} rows conflict with an earlier row of the same key: "
            f"{a_few(conflicts, 3)}. Keep one of each, or leave them out with --shared-rows"
        )
    return first


def _with_references(system: System, source: str) -> System:
    """As in the paper, a choice that no gold property matches is not scored."""
    rows = [row for row in system.rows if row.references]
    if not rows:
        raise InputError(f"{source}: no row has a reference")
    left_out = {**system.left_out, "rows with no reference": len(system.rows) - len(rows)}
    return replace(system, rows=rows, left_out={why: n for why, n in left_out.items() if n})


def _row(entry: Entry, runs: Sequence[Texts], questions: Mapping[str, Question]) -> Row:
    question = questions.get(entry.id or "")
    return Row(entry.id, entry.choice, entry.correct, tuple(runs), entry.references or (), question)


def _key(entry: Entry) -> Key:
    return entry.id, entry.choice


def _describe(entry: Entry) -> str:
    choice = "" if entry.choice is None else f" choice {entry.choice!r}"
    return f"id {entry.id!r}{choice}" if entry.id else "a row with no id"
