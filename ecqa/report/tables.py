"""A table of the report, and those that describe the data."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ecqa.report import paper
from ecqa.report.formats import WRITERS, Cell, Figure, Grid
from ecqa.report.markdown import table
from ecqa.report.plots import Plot
from ecqa.report.tasks import ECHOES

_FAMILIES = "gold-", "xgp", "xgf", "silver-"
# What the paper's names stand for, in any data.
_IN_WORDS = {
    "CQA": "question and choices",
    "ECQA": "paragraph",
    "ECQA \\ CQA": "added by the paragraph",
    "CoS-E \\ CQA": "added by CoS-E",
    "NN": "nouns",
    "VB": "verbs",
    "JJ": "adjectives",
    "RB": "adverbs",
}
_TERMS = {
    "positives": "Properties that support the right choice.",
    "negatives": "Properties that refute a wrong choice.",
    "free-flow": "The gold paragraph.",
    "CoS-E": "An earlier data set's explanation of the same question.",
}


@dataclass(frozen=True)
class Table:
    anchor: str
    title: str
    grid: Grid
    about: str = ""
    # Definitions: of the columns by name, and of the rows in their order.
    terms: Mapping[str, str] = field(default_factory=dict)
    row_terms: Sequence[str] = ()
    # Whether each row is a control.
    controls: Sequence[bool] = ()
    # Where the grid's cells hold several numbers.
    for_csv: Grid | None = None
    plots: Sequence[Plot] = ()

    def copies(self) -> dict[str, str]:
        grids = {"csv": self.for_csv}
        return {form: write(grids.get(form) or self.grid) for form, write in WRITERS.items()}

    def markdown(self) -> str:
        """In the docs' plainer style."""
        rows = [
            [cell if isinstance(cell, str) else cell.text + cell.aside for cell in row]
            for row in self.grid.rows
        ]
        return "\n\n".join([table(self.grid.header, rows), *self.grid.notes])


def headline_systems(names: Collection[str]) -> list[str]:
    """Those that explain, by family and with the paper's last, and then the echoes."""
    minor = "control-", "answer-"
    ours = [name for name in names if name not in paper.PAPER and not name.startswith(minor)]
    ours.sort(key=lambda name: ([*map(name.startswith, _FAMILIES), True].index(True), name))
    return [*ours, *(name for name in (*paper.PAPER, *ECHOES) if name in names)]


def texts_named(by_text: Mapping[str, Any]) -> dict[str, Any]:
    return {_IN_WORDS.get(name, name): own for name, own in by_text.items()}


def dataset_tables(
    analysis: Mapping[str, Any], on_ecqa: bool = True, in_words: bool = False
) -> dict[str, Table]:
    """`in_words` spells out the paper's names, such as ECQA for the gold paragraph."""
    words = _IN_WORDS if in_words else {}

    def beside(
        anchor: str, title: str, place: str, ours: Mapping[str, Any], printed: Any, *notes: str
    ) -> Table:
        columns = list(next(iter(printed.values())))
        rows: list[list[Cell]] = [
            [
                words.get(name, name),
                *(Figure(f"{own[c]:.2f}", paper=str(printed[name][c]) * on_ecqa) for c in columns),
            ]
            for name, own in ours.items()
        ]
        return Table(
            anchor,
            title + f" (the paper's {place})" * on_ecqa,
            Grid(["", *(words.get(name, name) for name in columns)], rows, notes),
            row_terms=[_TERMS.get(name, "") for name in ours],
        )

    def as_column(counts: Mapping[str, float]) -> dict[str, dict[str, float]]:
        return {name: {"added words": count} for name, count in counts.items()}

    information = analysis["information"]
    overlaps: list[list[Cell]] = [
        [name, Figure(f"{count:,}")]
        for name, count in analysis["overlaps"].items()
        if on_ecqa or "CommonsenseQA" not in name
    ]
    tables = [
        beside(
            "sizes",
            "Explanations in a question, and their length",
            "Table 3",
            analysis["sizes"]["means"],
            paper.PAPER_SIZES,
        ),
        beside(
            "distinct-words",
            "Distinct words in a question's texts",
            "Table 4",
            information["distinct_words"],
            paper.PAPER_DISTINCT_WORDS,
            f"Tagged by {information['tagger']}; the paper does not name its tagger.",
        ),
        beside(
            "word-overlap",
            "Word overlap of an explanation with its question",
            "Table 19",
            information["overlap"],
            paper.PAPER_OVERLAP,
            "Corpus BLEU and mean ROUGE-L on cleaned text; the paper does not name its variants.",
        ),
        beside(
            "rare-words",
            "An annotation's added words, by how rare they are in the data",
            "appendix A.9",
            as_column(information["rare_words"]),
            as_column(paper.PAPER_RARE_WORDS),
        ),
        Table(
            "overlaps",
            f"The splits{' as published' * on_ecqa}, and repeated properties",
            Grid(["", "count"], overlaps),
        ),
    ]
    return {own.anchor: own for own in tables}
