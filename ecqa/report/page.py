"""The report as one self-contained HTML page, and its tables as Markdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ecqa.report.plots import Plot
from ecqa.report.tables import Table

_READING = (
    "Scores are in percent, with their 95% interval in parentheses. The paper's figures are in "
    "square brackets, and a mark says why one is not comparable."
)


@dataclass(frozen=True)
class Section:
    title: str
    tables: Sequence[Table] = ()
    plots: Sequence[Plot] = ()


@dataclass(frozen=True)
class Report:
    about: Mapping[str, str]
    sections: Sequence[Section]
    browser: Mapping[str, Any]
    # Said again wherever figures stand without a table's marks.
    stand_ins: str

    def html(self) -> str:
        loader = FileSystemLoader(Path(__file__).parent)
        environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        return environment.get_template("report.html").render(report=self, reading=_READING)

    def markdown(self) -> str:
        about = "\n".join(f"- {name}: {value}" for name, value in self.about.items())
        parts = ["# Explanations for CommonsenseQA", about, _READING]
        for section in self.sections:
            parts += [f"## {section.title}"] if section.tables else []
            parts += [f"### {table.title}\n\n{table.markdown()}" for table in section.tables]
        return "\n\n".join(parts) + "\n"
