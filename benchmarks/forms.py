"""`ecqa score` on each form of input, at 10,000 and 100,000 rows, in seconds of processor time.

The rows are the sample's, repeated under new ids. `agree` means that every form gave the right
score, and that none took over 15 times as long for 10 times the rows.
"""

import json
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import datasets
import polars as pl

import ecqa
from ecqa.data.questions import read_questions
from ecqa.explaining.asked import read_asked
from ecqa.report.comparison import formatted
from ecqa.report.formats import Cell, Figure, Grid, as_markdown

_SAMPLE = Path(__file__).parents[1] / "data" / "sample" / "source"
_MOST_GROWTH = 15
# It says whether its result was right.
Work = Callable[[], bool]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="a factor on the number of rows")
    sizes = [round(parser.parse_args().size * rows) for rows in (100, 10_000, 100_000)]
    seconds: dict[str, list[float]] = {}
    right = True
    for size in sizes:
        with TemporaryDirectory() as folder:
            for name, work in _forms(_questions(max(size, 10)), Path(folder)):
                start = time.process_time()
                right &= work()
                seconds.setdefault(name, []).append(time.process_time() - start)
    # The first round only imports.
    timed = {name: (few, many, many / few) for name, (_, few, many) in seconds.items()}
    rows: list[list[Cell]] = [
        [name, *(Figure(f"{value:.1f}") for value in own)] for name, own in timed.items()
    ]
    print(as_markdown(Grid(["form", *(f"{size:,} rows" for size in sizes[1:]), "ratio"], rows)))
    growth = max(ratio for _, _, ratio in timed.values())
    agree = right and growth < _MOST_GROWTH
    print(json.dumps({"name": "forms", "growth": round(growth, 1), "agree": agree}))
    if not agree:
        sys.exit("error: a score is wrong, or a form grows faster than its size")


def _questions(count: int) -> pl.DataFrame:
    """Each paragraph is distinct, so that none is scored for another."""
    table = read_questions(_SAMPLE, "corrected")[0].sample(count, with_replacement=True, seed=0)
    number = pl.int_range(count).cast(pl.String)
    return table.with_columns(
        id="q" + number, explanation="Case " + number + ". " + pl.col("explanation")
    )


def _forms(questions: pl.DataFrame, folder: Path) -> Iterator[tuple[str, Work]]:
    def saved(name: str, table: pl.DataFrame) -> Path:
        writers: dict[str, Callable[[Path], object]] = {
            ".jsonl": table.write_ndjson,
            ".json": table.write_json,
            ".csv": table.write_csv,
            ".parquet": table.write_parquet,
        }
        writers[(path := folder / name).suffix](path)
        return path

    def scoring(system: Any, references: Any = None, **options: Any) -> Work:
        def work() -> bool:
            [result] = ecqa.score(system, references, "rouge", **options)
            return {score.value for score in result.scores.values()} == {100}

        return work

    text, answer = pl.col("explanation"), pl.col("answer")
    mine = questions.select("id", text)
    both = mine.with_columns(reference=text)
    yield "JSON Lines", scoring(saved("a.jsonl", both))
    yield "JSON array", scoring(saved("a.json", both))
    renamed = saved("a.csv", both.rename({"explanation": "output"}))
    yield "CSV with a renamed column", scoring(renamed, columns={"explanation": "output"})
    nested = both.select("id", "reference", body=pl.struct(choices=pl.concat_list(pl.struct(text))))
    source = {"explanation": "body.choices[0].explanation"}
    yield "JMESPath", scoring(saved("b.jsonl", nested), columns=source)
    bullets = (
        "<think>Hm.</think>\n- **" + text.str.replace_all(". ", "**\n- **", literal=True) + "**"
    )
    yield "Markdown", scoring(both.with_columns(explanation=bullets))
    several = mine.with_columns(references=pl.concat_list("id", text))
    yield "several references", scoring(saved("c.jsonl", several))
    lists = questions.select("id", properties="positives", references="positives")
    printed = '[np.str_("' + pl.col("properties").list.join('"), np.str_("') + '")]'
    yield "numpy's printed lists", scoring(lists.with_columns(properties=printed))
    yield "a seed for each row", scoring(mine.with_row_index("seed"), mine)
    yield "list of dicts", scoring(both.to_dicts())
    yield "pandas", scoring(both.to_pandas())
    yield "polars", scoring(both)
    yield "datasets.Dataset", scoring(datasets.Dataset.from_dict(both.to_dict(as_series=False)))

    joined = questions.select(
        q_no="id",
        q_text="question",
        **{f"q_op{n + 1}": pl.col("choices").list.get(n) for n in range(5)},
        q_ans=answer,
        taskA_pos=pl.col("positives").list.join("\n"),
        taskA_neg=pl.col("negatives").list.join("\n"),
        taskB=text,
    )
    answered = questions.select("id", text, answer)
    yield "joined table, with accuracy", scoring(answered, saved("joined.csv", joined))
    choices = pl.struct(label="labels", text="choices")
    hub = saved(
        "hub.parquet", questions.select("id", "question", choices=choices, answerKey=answer)
    )
    yield "a hub's questions, read", lambda: len(read_asked(hub)) == len(questions)
    systems = {"gold": both, "ids": both.with_columns(explanation="id")}
    yield (
        "two systems as LaTeX",
        lambda: r"\textbf{100.0}" in formatted(ecqa.score(systems, metrics="rouge"), "latex"),
    )


if __name__ == "__main__":
    main()
