"""Judge `accept`, into metrics/accept/.

It reads what the `cpu` profile made in data/cpu.
"""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import FREE_FLOW, TUPLES
from ecqa.data.writing import write_whole
from ecqa.errors import InputError
from ecqa.scoring.api import Scorer
from ecqa.scoring.statistics import percent

_DATA, _RESULTS = Path("data/cpu"), Path("metrics/accept")
_PAIRS = Path(__file__).with_name("pairs")
_QUESTIONS = {"controls": 100, "beside": 100}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=(*_QUESTIONS, "pairs"))
    parser.add_argument("--authors", type=Path, help="the folder of the authors' outputs")
    parser.add_argument("--questions", type=int, help="of the test split, in place of the usual")
    options = parser.parse_args()
    if not options.authors and "controls" in options.parts:
        parser.error("--authors is needed")
    for part in options.parts:
        if part == "pairs":
            found = {path.stem: _wins(path) for path in sorted(_PAIRS.glob("*.jsonl"))}
        else:
            found = _rescored(part, options.authors, options.questions or _QUESTIONS[part])
        write_whole({_RESULTS / f"{part}.json": json.dumps(found, indent=2) + "\n"})


def _rescored(part: str, authors: Path, questions: int) -> dict[str, Any]:
    """Each group's systems are scored on the rows that they share, and tested against its first."""
    scorer = Scorer(_DATA / "raw", "accept", shared_rows=True)
    ids = in_split(TUPLES.read(_DATA / "tuples.parquet"), "test", questions)["id"].to_list()
    systems = []
    for group in _groups(part, authors):
        tables = {name: table.filter(pl.col("id").is_in(ids)) for name, table in group.items()}
        systems += [result.summary() for result in scorer(tables)]
    kept = [{key: system[key] for key in ("name", "rows", "scores")} for system in systems]
    return {"questions": questions, "systems": kept}


def _groups(part: str, authors: Path) -> list[Mapping[str, pl.DataFrame]]:
    def theirs(name: str) -> dict[str, pl.DataFrame]:
        return {name: pl.read_ndjson(authors / f"{name}.jsonl")}

    if part == "beside":
        return [_beside_the_point()]
    paths = sorted(_DATA.glob("*/control-*.parquet"), key=lambda path: path.name)
    controls = {path.stem: pl.read_parquet(path) for path in paths}
    paragraphs = {name: table for name, table in controls.items() if name.endswith("-free-flow")}
    properties = {name: table for name, table in controls.items() if name not in paragraphs}
    gold = TUPLES.read(_DATA / "tuples.parquet").select("id", "choice", properties="references")
    written = FREE_FLOW.read(_DATA / "free_flow.parquet").select("id", explanation="reference")
    return [
        {**theirs("xgp"), "gold": gold, **properties},
        _really_swapped(gold, properties["control-swapped"]),
        {**theirs("xgf-i"), "gold-free-flow": written, **paragraphs},
    ]


def _beside_the_point() -> dict[str, pl.DataFrame]:
    """Wrong choices, with their own gold and with a property that is true of the answer."""
    tuples = in_split(TUPLES.read(_DATA / "tuples.parquet"), "test")
    answers = tuples.filter("correct").unique("id", keep="first")
    wrong = tuples.filter(correct=False).join(answers.select("id", answers="references"), on="id")
    texts = {"their gold": pl.col("references"), "the answer's": pl.col("answers").list.head(1)}
    return {name: wrong.select("id", "choice", properties=own) for name, own in texts.items()}


def _really_swapped(gold: pl.DataFrame, swapped: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Where the gold never names its choice, the control only puts another's name before it."""
    both = swapped.join(gold, on=["id", "choice"], suffix="_gold").rows(named=True)
    rows = [
        r
        for r in both
        if not all(map(str.endswith, r["properties"], r["properties_gold"], strict=False))
    ]
    altered = pl.DataFrame(rows).select("id", "choice", "properties")
    return {"gold, where it names its choice": gold, "control-swapped, on those rows": altered}


def _wins(path: Path) -> dict[str, Any]:
    """How often the true explanation scores more than the false one. A tie is no win."""
    pairs = pl.read_ndjson(path)
    sides = {side: pairs.select("id", "choice", properties=side) for side in ("true", "false")}
    true, false = Scorer(_DATA / "raw", "accept", split="val", shared_rows=True)(sides)
    scored = zip(true.system.rows, *(r.row_scores["accept"] for r in (true, false)), strict=True)
    won = [(row.correct, a.value > b.value) for row, a, b in scored if a and b]
    kinds = {"all": (True, False), "justifications": (True,), "refutations": (False,)}
    wins = {kind: [win for correct, win in won if correct in own] for kind, own in kinds.items()}
    return {
        **{kind: {"pairs": len(w), "won": percent(sum(w) / len(w))} for kind, w in wins.items()},
        **{result.system.name: result.scores["accept"].value for result in (true, false)},
        "signature": true.scores["accept"].signature,
    }


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"error: {error}")
