"""The report as one self-contained HTML page, and its tables as Markdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ecqa.report.findings import finding_of
from ecqa.report.formats import Grid, as_markdown
from ecqa.report.glossary import defined, stand_ins
from ecqa.report.origin import ECQA, Origin
from ecqa.report.plots import Plot
from ecqa.report.tables import Table
from ecqa.report.tasks import Task


@dataclass(frozen=True)
class Section:
    title: str
    tables: Sequence[Table] = ()
    plots: Sequence[Plot] = ()


@dataclass(frozen=True)
class Report:
    origin: Origin
    about: Mapping[str, str]
    tasks: Sequence[Task]
    sections: Sequence[Section]
    browser: Mapping[str, Any]
    definitions: Mapping[str, str]

    def html(self) -> str:
        loader = FileSystemLoader(Path(__file__).parent)
        environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        systems = {name: own for task in self.tasks for name, own in task.systems.items()}
        browsed = self.browser["systems"]
        names = [*(m for own in browsed for m in own["metrics"]), *(s["name"] for s in browsed)]
        page = environment.get_template("report.html").render(
            report=self,
            sections=[section for section in self.sections if section.tables or section.plots],
            findings=list(map(finding_of, self.tasks)),
            defined=partial(defined, definitions=self.definitions),
            other_metrics=[metric for task in self.tasks for metric in task.metrics[1:]],
            browsed_names=names,
            stand_ins=stand_ins(systems, names),
        )
        # A file's name need not be valid UTF-8.
        return page.encode(errors="replace").decode()

    def markdown(self) -> str:
        about = as_markdown(Grid(["setting", "value"], list(self.about.items()))).strip()
        reading = "Scores are in percent, with their 95% interval in parentheses."
        reading += " The paper's figures are in square brackets." * (self.origin is ECQA)
        parts = [f"# {self.origin.title}", self.origin.notice, about, reading]
        for table in (table for section in self.sections for table in section.tables):
            parts += [f"## {table.title}", as_markdown(table.grid).strip()]
        return "\n\n".join(filter(None, parts)) + "\n"
