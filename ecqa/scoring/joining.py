"""Set predictions beside their references: by id and choice, never by position."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ecqa.errors import InputError
from ecqa.scoring import mismatches
from ecqa.scoring.files import Entries, Entry
from ecqa.scoring.rows import Question, Row, System
from ecqa.scoring.sharing import Key, LeftOut, key_of, shared_keys


def own_rows(
    name: str, predictions: Entries, questions: Mapping[str, Question], protocol: str
) -> System:
    """Score a file against the references that it carries, row by row."""
    rows = [_row(entry, [entry], questions) for entry in predictions.rows]
    return _system(name, predictions, rows, protocol)


def joined_rows(
    name: str,
    predictions: Entries,
    references: Entries,
    questions: Mapping[str, Question],
    protocol: str,
    splits: Mapping[str, str] | None = None,
) -> System:
    """`splits` gives each question's split, for the advice when an id is in another."""
    check_same_kind(predictions, references)
    if predictions.rows:
        mismatches.check_has_ids(predictions)
    mismatches.check_has_ids(references)
    gold = _by_key(references, predictions, is_gold=True)
    if unknown := [entry for entry in predictions.rows if key_of(entry) not in gold]:
        raise mismatches.unknown_rows(unknown, predictions, references, splits or {})
    found = _by_key(predictions, references, is_gold=False)
    seeds = sorted({entry.seed for entry in predictions.rows})
    # Seeds name whole runs if some row has them all. Otherwise each row was seeded by itself.
    are_runs = any(len(by_seed) == len(seeds) for by_seed in found.values())
    rows = []
    for key, entries in gold.items():
        own = found.get(key, {})
        runs = [own.get(seed) for seed in (seeds if are_runs else sorted(own))] or [None]
        entry = entries[""]
        if entry.correct is None and own:
            entry = replace(entry, correct=own[min(own)].correct)
        rows.append(_row(entry, runs, questions))
    without_id = [(entry, "with no id") for entry in references.rows if not entry.id]
    return counting_left_out(_system(name, references, rows, protocol), [], without_id)


def check_same_kind(first: Entries, second: Entries) -> None:
    if first.free_flow != second.free_flow:
        raise InputError(
            f"one of {first.source} and {second.source} holds properties, "
            "and the other free-flow explanations"
        )


def counting_left_out(system: System, predictions: LeftOut, gold: LeftOut) -> System:
    reasons = Counter(f"rows {why}" for _, why in predictions)
    reasons += Counter(f"references {why}" for entry, why in gold if entry.references)
    # Without a file of gold, the predictions carry their references.
    references = sum(bool(entry.references) for entry, _ in (*predictions, *gold))
    return replace(
        system,
        left_out=dict(reasons + Counter(system.left_out)),
        references_left_out=system.references_left_out + references,
    )


def _by_key(file: Entries, other: Entries, is_gold: bool) -> dict[Key, dict[str, Entry]]:
    """Each key's entries by their seed. The gold is the same under any seed."""
    found: dict[Key, dict[str, Entry]] = {}
    conflicts = []
    for entry in filter(lambda entry: entry.id, file.rows):
        first = found.setdefault(key_of(entry), {}).setdefault("" if is_gold else entry.seed, entry)
        if any(getattr(first, f) != getattr(entry, f) for f in ("texts", "references", "answer")):
            conflicts.append((first, entry))
    if conflicts:
        shared = shared_keys([file, other])
        can_share = bool(shared) and not any(key_of(entry) in shared for entry, _ in conflicts)
        raise mismatches.conflicting_rows(conflicts, file, is_gold, can_share)
    return found


def _system(name: str, gold: Entries, rows: Sequence[Row], protocol: str) -> System:
    """As in the paper, a choice that no gold property matches is not scored."""
    if not (kept := [row for row in rows if row.references]):
        raise InputError(f"{gold.source}: no row has a reference")
    left_out = {"rows with no reference": len(rows) - len(kept)} if len(kept) < len(rows) else {}
    missing = sum(not row.predicted for row in kept)
    return System(name, gold.free_flow, kept, protocol, missing, left_out)


def _row(gold: Entry, runs: Sequence[Entry | None], questions: Mapping[str, Question]) -> Row:
    texts = [run.texts if run else None for run in runs]
    return Row(
        gold.id,
        gold.choice,
        gold.correct,
        tuple(run or () for run in texts),
        gold.references,
        questions.get(gold.id or ""),
        predicted=None not in texts,
    )
