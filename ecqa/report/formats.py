"""A table as Markdown, LaTeX or CSV. In each, whatever a cell holds stays text."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

Format = Literal["markdown", "latex", "csv"]


@dataclass(frozen=True)
class Figure:
    """A number that we formatted, which is set to the right. `mark` is raised after it."""

    text: str
    bold: bool = False
    mark: str = ""
    interval: str = ""
    # What the paper prints in its place.
    paper: str = ""

    @property
    def aside(self) -> str:
        return f" ({self.interval})" * bool(self.interval) + f" [{self.paper}]" * bool(self.paper)


Cell = str | Figure


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    # Sentences to go under the table, and lines to give just as they are. CSV has room for neither.
    notes: Sequence[str] = ()
    verbatim: Sequence[str] = ()

    @classmethod
    def of_columns(cls, columns: Mapping[str, Sequence[float | str | None]]) -> Self:
        """For a program or a spreadsheet. A column with no value is left out."""

        def cell(value: float | str | None) -> Cell:
            return Figure(str(value)) if isinstance(value, int | float) else value or ""

        kept = {name: own for name, own in columns.items() if any(v is not None for v in own)}
        return cls(list(kept), [list(map(cell, row)) for row in zip(*kept.values(), strict=True)])

    @property
    def is_numeric(self) -> list[bool]:
        columns = zip(self.header, *self.rows, strict=True)
        return [any(isinstance(cell, Figure) for cell in column) for column in columns]


_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$]|^[#+=-]|(?<=^\d)[.)]|(?<=www)\.|:(?=//)|@")
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After \\ or \midrule, a bracket or a star would be read as an argument.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
)


def is_best(value: float, among: Sequence[float]) -> bool:
    """Those that print the same are all best."""
    return len(among) > 1 and f"{value:.1f}" == f"{max(among):.1f}"


def printable(text: str) -> str:
    """One line, with nothing that steers a terminal or turns the text around."""
    return _UNPRINTABLE.sub(" ", text)


def as_markdown(grid: Grid) -> str:
    def text(words: str) -> str:
        return _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(words).strip())

    def cell(given: Cell) -> str:
        if isinstance(given, str):
            return text(given)
        figure = f"**{given.text}**" if given.bold else given.text
        return figure + text(given.mark) + given.aside

    header, *rows = [list(map(cell, row)) for row in (grid.header, *grid.rows)]
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    columns = list(zip(widths, grid.is_numeric, strict=True))
    rule = ["-" * (width - 1) + (":" if right else "-") for width, right in columns]

    def line(row: Sequence[str]) -> str:
        cells = zip(row, columns, strict=True)
        return f"| {' | '.join(c.rjust(w) if right else c.ljust(w) for c, (w, right) in cells)} |"

    table = "\n".join(map(line, [header, rule, *rows]))
    # Indented code has no end that its text could spell.
    verbatim = "\n".join(f"    {printable(given)}" for given in grid.verbatim)
    return "\n\n".join(filter(None, [table, *map(text, grid.notes), verbatim])) + "\n"


def as_latex(grid: Grid) -> str:
    """A booktabs `tabular`. What goes under it is in comments, for the author's caption."""

    def cell(given: Cell) -> str:
        if isinstance(given, str):
            return re.sub("-(?=-)", "-{}", printable(given).translate(_LATEX))
        figure = re.sub(r"^-", "$-$", given.text)
        mark = rf"\textsuperscript{{{cell(given.mark)}}}" if given.mark else ""
        figure = rf"\textbf{{{figure}}}" if given.bold else figure
        return figure + mark.replace("†", r"\dag") + given.aside

    header, *rows = [" & ".join(map(cell, row)) + r" \\" for row in (grid.header, *grid.rows)]
    alignment = "".join("r" if right else "l" for right in grid.is_numeric)
    table = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    comments = [f"% {printable(line)}" for line in (*grid.notes, *grid.verbatim)]
    lines = [rf"\begin{{tabular}}{{{alignment}}}", *table, r"\end{tabular}", *comments]
    return "".join(f"{line}\n" for line in lines)


def as_csv(grid: Grid) -> str:
    def cell(given: Cell) -> str:
        if isinstance(given, Figure):
            return given.text
        # A spreadsheet would run a text that starts like a formula.
        text = printable(given)
        return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text

    file = io.StringIO()
    for row in (grid.header, *grid.rows):
        # A spreadsheet that splits at semicolons would find a new cell after one.
        quoted = any(";" in cell(given) for given in row)
        writer = csv.writer(
            file, lineterminator="\n", quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
        )
        writer.writerow(map(cell, row))
    return file.getvalue()


WRITERS: Mapping[Format, Callable[[Grid], str]] = {
    "markdown": as_markdown,
    "latex": as_latex,
    "csv": as_csv,
}
