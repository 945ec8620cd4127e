"""Claims that bear on their choice, and claims that don't: gold properties, and spoiled ones."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from ecqa.data.negation import flip_negation
from ecqa.scoring.accept.claims import Claim
from ecqa.scoring.echo import echo_of
from ecqa.scoring.renaming import renamed

Tuple = Mapping[str, Any]

# So that naming the choice is not what makes a claim relevant.
_UNNAMED_SHARE = 0.3


def labelled_claims(tuples: pl.DataFrame) -> Iterator[tuple[Claim, bool]]:
    """A sound and a spoiled claim for each question's right choice, and for two wrong ones."""
    chance = random.Random(0)
    usable = tuples.filter(pl.col("references").list.len() > 0).sort("id", "choice")
    rows = usable.to_dicts()
    words = [w for row in rows for text in row["references"] for w in text.split() if len(w) > 3]
    for own in map(pl.DataFrame.to_dicts, usable.partition_by("id")):
        right, wrong = ([row for row in own if row["correct"] == side] for side in (True, False))
        if not right or len(wrong) < 2:
            continue
        for row in (right[0], *chance.sample(wrong, 2)):
            gold = chance.choice(row["references"])
            alike = [r for r in rows if r["id"] != row["id"] and r["correct"] == row["correct"]]
            spoiled = _spoiled(row, gold, chance.choice(alike), right[0], wrong, words, chance)
            unnamed = _changed(gold, row, "it")
            sound = unnamed if unnamed and chance.random() < _UNNAMED_SHARE else gold
            for text, bears in ((sound, True), (spoiled, False)):
                subjects = (row["choice_text"],)
                yield Claim(text, row["question"], subjects, row["correct"], (), ()), bears


def _spoiled(
    row: Tuple,
    gold: str,
    stranger: Tuple,
    right: Tuple,
    wrong: Sequence[Tuple],
    words: Sequence[str],
    chance: random.Random,
) -> str:
    """`stranger` is a tuple of another question."""
    choice, foreign = row["choice_text"], chance.choice(stranger["references"])
    sibling = chance.choice([other for other in wrong if other is not row])
    opposite = sibling if row["correct"] else right
    opposite_gold = chance.choice(opposite["references"])
    salad = " ".join(chance.sample(words, chance.randint(3, 12)))
    echo = echo_of(row["question"], choice, row["correct"])
    start, end = gold.split(), foreign.split()
    candidates = (
        foreign,
        _changed(foreign, stranger, choice),
        _changed(gold, row, sibling["choice_text"]),
        _changed(opposite_gold, opposite, choice),
        chance.choice([salad, f"{choice} {salad}", f"{echo} {salad}"]),
        f"{echo} {foreign}",
        flip_negation(gold),
        " ".join(start[: len(start) // 2] + end[len(end) // 2 :]),
    )
    return chance.choice(list(filter(None, candidates)))


def _changed(text: str, row: Tuple, name: str) -> str:
    """The text with a new name for the row's choice. Empty if it never names that."""
    changed = renamed(text, {row["choice_text"]: name})
    return "" if changed == text else changed
