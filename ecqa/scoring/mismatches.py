"""Why predictions do not meet their references. Each gives only advice that would work."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ecqa.errors import InputError, a_few
from ecqa.scoring.files import Entries, Entry
from ecqa.scoring.sharing import key_of, repeated_keys, shared_keys


def check_has_ids(file: Entries) -> None:
    if not any(entry.id for entry in file.rows):
        raise InputError(
            f"{file.source}: joining needs an `id`, but it has {a_few(file.columns, 30)}. "
            "Say which it is with --column id=SOURCE"
        )


def unknown_rows(
    unknown: Sequence[Entry], predictions: Entries, gold: Entries, splits: Mapping[str, str]
) -> InputError:
    """`splits` gives the split of every question in the data that the gold is a part of."""
    ids = {entry.id for entry in gold.rows}
    others = [entry.id or "" for entry in unknown if entry.id not in ids]
    elsewhere = Counter(splits[id_] for id_ in others if id_ in splits)
    advice = []
    if elsewhere:
        counts = ", ".join(f"{count} in {split}" for split, count in sorted(elsewhere.items()))
        [(split, count)] = elsewhere.most_common(1)
        is_one_split = count == len(predictions.rows) and split in ("train", "val", "test")
        advice.append(f"The data has {counts}: give --split {split if is_one_split else 'all'}")
    elif not others:
        advice.append(
            "Their ids are there, but not their choices. If one file gives labels and the other "
            "texts, add --questions"
        )
    elif len(unknown) == len(predictions.rows):
        examples = a_few(sorted(filter(None, ids)), 2)
        advice.append(f"Ids there look like {examples}; --column id=SOURCE takes another column")
    if shared_keys([predictions, gold]):
        advice.append("--shared-rows leaves them out")
    listed = a_few([f"{_describe(entry)} ({entry.where})" for entry in unknown], 3)
    return InputError(
        f"{len(unknown)} predictions are not among the references in {gold.source}: "
        + ". ".join([listed, *advice])
    )


def conflicting_rows(
    conflicts: Sequence[tuple[Entry, Entry]], file: Entries, is_gold: bool, can_share: bool
) -> InputError:
    listed = a_few([f"{_describe(b)} ({a.where} and {b.where})" for a, b in conflicts], 3)
    advice = (
        "Several samples need a `seed` column that tells them apart (or --column seed=SOURCE), "
        "and then score their mean"
    )
    if is_gold:
        advice = "Put a row's several references in one list, in a `references` column"
    elif file.free_flow and "choice" in file.columns:
        advice += ". Texts that each explain one choice need --column properties=explanation"
    elif not file.free_flow and not any(entry.choice for entry in file.rows):
        advice = "Properties need a `choice`. Give its column with --column choice=SOURCE"
    return InputError(
        f"{len(conflicts)} rows conflict with an earlier row of the same key: {listed}. {advice}"
        + ". --shared-rows leaves them out" * can_share
    )


def nothing_shared(files: Sequence[Entries]) -> InputError:
    for file in files:
        check_has_ids(file)
    common = set.intersection(*({key_of(row) for row in file.rows if row.id} for file in files))
    if repeating := [file.source for file in files if repeated_keys(file) & common]:
        return InputError(
            f"{repeating[0]}: each row that the files share is repeated. Several samples need a "
            "`seed` column that tells them apart (or --column seed=SOURCE)"
        )
    if set.intersection(*({row.id for row in file.rows if row.id} for file in files)):
        return InputError(
            "the files share ids, but no choices. If one gives labels and another texts, add "
            "--questions"
        )
    firsts = (f"{file.source} has {next(r.id for r in file.rows if r.id)!r}" for file in files)
    return InputError(f"no id is in every file: {', '.join(firsts)}")


def _describe(entry: Entry) -> str:
    choice = "" if entry.choice is None else f" choice {entry.choice!r}"
    return f"id {entry.id!r}{choice}" if entry.id else "a row with no id"
