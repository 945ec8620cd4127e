"""Write the report: one HTML page, and its tables as Markdown."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import ASKED, RANKINGS, TUPLES
from ecqa.data.writing import write_whole
from ecqa.models.hub import locate
from ecqa.report.browser import Asked, browser_data
from ecqa.report.curves import dataset_plots, recall_by_depth, tau_plots
from ecqa.report.glossary import DEFINITIONS, MODELS, PROTOCOLS
from ecqa.report.origin import ECQA, origin_of
from ecqa.report.page import Report, Section
from ecqa.report.plots import Line, Lines, Plot, agreement_bars
from ecqa.report.score_tables import control_tables, task_table
from ecqa.report.tables import dataset_tables
from ecqa.report.tasks import tasks_of
from stages.params import leaves
from stages.records import read_record
from stages.results import current_records, outputs_in
from stages.stage import Stage


def main(stage: Stage) -> None:
    folder, origin = stage.folder, origin_of(stage.folder / "raw")
    on_ecqa, records = origin is ECQA, current_records(stage)
    systems = {n: _noted(stage, n, own["scores"]) for n, own in records.items() if own["scores"]}
    browsed = {name: own for name, own in records.items() if "rows" in own}
    tasks, questions = tasks_of(systems, on_ecqa, _caveats(stage)), _questions(stage)
    analysis = read_record(folder / "analysis.json")
    taus = [plot for task in tasks for plot in tau_plots(task, browsed)]
    sections = [
        Section("Tables", [*map(task_table, tasks), *control_tables(tasks)]),
        Section("Plots", plots=[*_agreement(stage), *taus, *_recalls(stage), *_losses(stage)]),
        Section(
            "Data",
            list(dataset_tables(analysis, on_ecqa, in_words=True).values()),
            dataset_plots(analysis, on_ecqa),
        ),
    ]
    browser = browser_data(questions, browsed, tasks, [task.best for task in tasks])
    report = Report(origin, _about(stage, len(questions)), tasks, sections, browser, DEFINITIONS)
    page = folder / "report" / "index.html"
    write_whole({page: report.html(), page.with_name("tables.md"): report.markdown()})
    print(f"The report is {page}")


def _noted(stage: Stage, system: str, scores: Mapping[str, Any]) -> Mapping[str, Any]:
    vectors = locate(stage.params.retrieval.air.vectors)[0]
    if system.endswith("-air") and "glove" not in vectors.lower():
        return {**scores, "vectors": f"the word vectors of {vectors} in place of GloVe's"}
    return scores


def _about(stage: Stage, questions: int) -> dict[str, str]:
    protocol = stage.params.data.protocol
    models = ((name, value) for name, value in leaves(stage.declared) if name.endswith(".model"))
    return {
        "profile": stage.folder.name,
        "split": f"{stage.params.eval.split}, {questions:,} questions",
        "protocol": f"{protocol} ({PROTOCOLS[protocol]})",
        **{name.partition(".")[0]: locate(model)[0] for name, model in models if model},
    }


def _caveats(stage: Stage) -> list[str]:
    params, reasons = stage.params, []
    if params.eval.split != "test" or params.eval.questions:
        reasons.append("its figures are on the whole test split, and these are not")
    if params.data.protocol != "released":
        reasons.append(f"here, {PROTOCOLS['corrected']}")
    return [f"Not strictly comparable with the paper: {reason}." for reason in reasons]


def _questions(stage: Stage) -> dict[str, Asked]:
    asked, questions = ASKED.read(stage.folder / "asked.parquet"), {}
    for row in asked.iter_rows(named=True):
        choices = dict(zip(row["labels"], row["choices"], strict=True))
        right = [label for label, text in choices.items() if text == choices[row["answer"]]]
        questions[row["id"]] = Asked(row["question"], choices, right)
    return questions


def _agreement(stage: Stage) -> list[Plot]:
    path = stage.folder / "agreement.json"
    return agreement_bars(read_record(path)) if path.as_posix() in stage.planned.deps else []


def _recalls(stage: Stage) -> list[Lines]:
    tuples = in_split(TUPLES.read(stage.folder / "tuples.parquet"), stage.params.eval.split)
    ranked = {
        path.stem: tuples.join(RANKINGS.read(path), on=["id", "choice"])
        for path in outputs_in(stage, "rankings")
        if path.stem.startswith("gold-")
    }
    # After a run of part of the pipeline, a ranking may be of another split.
    recalls = {name: recall_by_depth(own) for name, own in ranked.items() if len(own)}
    title = "Gold properties found, by depth"
    caption = "The share of a choice's gold that each ranker has among its first candidates."
    return [Lines("recall", title, caption, "candidates", "recall, %", recalls)] if recalls else []


def _losses(stage: Stage) -> list[Lines]:
    units = {"ranker": "ranking loss", "answerer": "loss for a question"}
    by_kind: dict[str, dict[str, Line]] = {}
    for model in outputs_in(stage, "models"):
        path = stage.folder / "curves" / model.name / "train.csv"
        if path.exists() and len(curve := pl.read_csv(path, glob=False)):
            kind = next((k for k in units if k.removesuffix("er") in model.name), "generator")
            smooth = curve["loss"].rolling_mean(9, min_samples=1, center=True)
            by_kind.setdefault(kind, {})[model.name] = curve["step"].to_list(), smooth.to_list()
    caption = "Each model's loss on its train examples, smoothed. Lower is better."
    return [
        Lines(
            f"training-{kind}s",
            f"Training the {kind}s",
            " ".join([caption, *(f"{name} {MODELS[name]}." for name in own if name in MODELS)]),
            "step",
            units.get(kind, "loss for a token"),
            own,
        )
        for kind, own in by_kind.items()
    ]
