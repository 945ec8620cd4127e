"""Write the report: one HTML page, and its tables as Markdown."""

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import ASKED, RANKINGS, TUPLES
from ecqa.data.writing import write_whole
from ecqa.models.hub import locate
from ecqa.report import plots
from ecqa.report.browser import browser_data
from ecqa.report.curves import recall_by_depth
from ecqa.report.metrics_file import Systems
from ecqa.report.page import Report, Section
from ecqa.report.tables import Caveats, dataset_tables, headline_systems, result_tables
from ecqa.scoring.catalogue import METRICS
from stages.publishing import Records
from stages.records import read_record
from stages.results import current_records, outputs_in
from stages.stage import Stage


def main(stage: Stage) -> None:
    params, folder = stage.params, stage.folder
    records = {name: own for name, own in current_records(stage).items() if own["scores"]}
    published = {name: own["scores"] for name, own in records.items()}
    headline = {name: records[name] for name in headline_systems(records)}
    systems = {name: published[name] for name in headline}
    questions, analysis = (
        ASKED.read(folder / "asked.parquet"),
        read_record(folder / "analysis.json"),
    )
    about = {
        "profile": folder.name,
        "split": f"{params.eval.split}, {len(questions):,} questions",
        "protocol": params.data.protocol,
        "ranker": locate(params.ranker.model)[0],
        "generator": locate(params.generator.model)[0],
        "linker": locate(params.linker.generator.model)[0],
    }
    caveats = _caveats(stage)
    curves = [*_recalls(stage), *_thresholds(headline), *_losses(stage)]
    sections = [
        Section("Results", result_tables(published, caveats)),
        Section("Systems by metric", plots=_bars(systems)),
        Section("Depth, τ and training", plots=curves),
        Section("The data", list(dataset_tables(analysis).values()), plots.dataset_plots(analysis)),
    ]
    browser = browser_data(questions, {name: own["browsed"] for name, own in headline.items()})
    report = Report(about, sections, browser, _stand_ins(caveats, systems))
    page = folder / "report" / "index.html"
    write_whole({page: report.html(), page.with_name("tables.md"): report.markdown()})
    print(f"The report is {page}")


def _caveats(stage: Stage) -> Caveats:
    params, reasons = stage.params, []
    is_authors = read_record(stage.folder / "provenance.json")["authors_test_split"]
    if params.eval.split != "test" or params.eval.questions or not is_authors:
        reasons.append("The paper's figures are on the authors' test split, and these may not be.")
    if params.data.protocol != "released":
        reasons.append(
            "The corrected protocol has more gold than the paper's, and no split overlap."
        )
    models = params.score.sts_model, params.retrieval.air.vectors
    return Caveats(reasons, *(locate(model)[0] for model in models))


def _stand_ins(caveats: Caveats, systems: Systems) -> str:
    notes = [f"{caveats.sts_model} stands in for the paper's STS-BERT."]
    if marked := [name for name, scores in systems.items() if "stand_in" in scores]:
        notes.append(f"† {', '.join(marked)} had {systems[marked[0]]['stand_in']}.")
    return " ".join(notes)


def _bars(systems: Systems) -> list[plots.Plot]:
    kinds = {
        "Properties": {name: scores for name, scores in systems.items() if "right" in scores},
        "Paragraphs": {name: scores for name, scores in systems.items() if "right" not in scores},
    }
    return [
        plots.bars(group, metric, f"{kind}: {metric}")
        for kind, group in kinds.items()
        for metric in METRICS
        if any(metric in scores for scores in group.values())
    ]


def _recalls(stage: Stage) -> list[plots.Plot]:
    tuples = in_split(TUPLES.read(stage.folder / "tuples.parquet"), stage.params.eval.split)
    recalls = {
        path.stem: recall_by_depth(tuples.join(RANKINGS.read(path), on=["id", "choice"]))
        for path in outputs_in(stage, "rankings")
        if path.stem.startswith("gold-")
    }
    caption = "Gold properties found, by depth"
    return [plots.lines(recalls, "depth", "recall, %", caption)] if recalls else []


def _thresholds(records: Records) -> list[plots.Plot]:
    if not (f1s := {name: own["f1_by_tau"] for name, own in records.items() if "f1_by_tau" in own}):
        return []
    metric = records[next(iter(f1s))]["browsed"]["metric"]
    return [plots.lines(f1s, "τ", f"{metric} F1, %", "F1 against the threshold τ")]


def _losses(stage: Stage) -> list[plots.Plot]:
    units = {"ranker": "MNR loss", "answerer": "loss for a question"}
    by_kind: dict[str, dict[str, plots.Line]] = {}
    for model in outputs_in(stage, "models"):
        path = stage.folder / "curves" / model.name / "train.csv"
        if path.exists() and len(curve := pl.read_csv(path, glob=False)):
            kind = next((k for k in units if k.removesuffix("er") in model.name), "generator")
            smooth = curve["loss"].rolling_mean(9, min_samples=1, center=True)
            by_kind.setdefault(kind, {})[model.name] = curve["step"].to_list(), smooth.to_list()
    return [
        plots.lines(
            own, "step", units.get(kind, "loss for a token"), f"Training the {kind}s, smoothed"
        )
        for kind, own in by_kind.items()
    ]
