"""`ecqa questions`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from ecqa.data.joined import read_joined
from ecqa.data.named import OFFICIAL, data_set_named
from ecqa.data.questions import Part, data_set_of
from ecqa.data.text import Protocol
from ecqa.data.writing import check_destination, write_whole


def questions(
    references: Path = Path(OFFICIAL),
    *,
    split: Part | None = None,
    split_seed: int | None = None,
    protocol: Protocol = "corrected",
    gold: bool = False,
    hide_answer: bool = False,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
) -> None:
    """Write a split's questions as JSON Lines, for your own system to explain.

    Parameters
    ----------
    references
        `ecqa` for the official data, which is downloaded once; a data folder; or a table of ECQA.
    split
        By default test, or all of a single table.
    split_seed
        Divide data that states no splits as the pipeline does with this `data.split_seed`.
    protocol
        `corrected` keeps a question in one split only.
    gold
        Add the annotators' `positives`, `negatives` and paragraph (`reference`).
    hide_answer
        Leave out `answerKey`, for a system that chooses the answer itself.
    output
        A file to write in place of standard output.
    """
    if output:
        check_destination(output, "--output", [references])
    data = data_set_named(references) or data_set_of(
        references, {references: read_joined(references)}
    )
    table, _ = data.part(split, protocol, split_seed)
    records = (_record(row, gold, hide_answer) for row in table.iter_rows(named=True))
    text = "".join(json.dumps(record) + "\n" for record in records)
    if output:
        write_whole({output: text})
    else:
        print(text, end="")


def _record(row: Mapping[str, Any], gold: bool, hide_answer: bool) -> dict[str, Any]:
    """No name is one that `ecqa score` takes for a system's own output."""
    record = {
        "id": row["id"],
        "question": row["question"],
        "choices": {"label": row["labels"], "text": row["choices"]},
    }
    if not hide_answer:
        record["answerKey"] = row["answer"]
    if gold:
        record |= {name: row[name] for name in ("positives", "negatives")}
        record["reference"] = row["explanation"]
    return record
