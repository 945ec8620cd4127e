"""Write the report: one HTML page, and its tables as Markdown."""

import json
from collections.abc import Sequence
from pathlib import Path

import polars as pl
import pooch

from ecqa.answering.answers import ANSWERERS
from ecqa.data.files import SPLIT_FILES
from ecqa.data.sources import read_addresses
from ecqa.data.splits import in_split
from ecqa.data.tables import QUESTIONS, RANKINGS, TUPLES
from ecqa.report import plots
from ecqa.report.browser import Scored, browser_data
from ecqa.report.curves import f1_by_tau, recall_by_depth
from ecqa.report.markdown import Systems, read_systems
from ecqa.report.page import Report, Section
from ecqa.report.tables import HEADLINE_SYSTEMS, Caveats, dataset_tables, result_tables
from ecqa.scoring.catalogue import DEFAULT_TAU, METRICS
from ecqa.scoring.metrics import load_metric, load_similarity
from stages.params import Profile
from stages.run import run
from stages.scoring import read_system, settings_of


def main(params: Profile, folder: Path) -> None:
    split = params.eval.split
    published = read_systems(Path("metrics", folder.name, "val" if split == "val" else ""))
    browsed = [name for name in HEADLINE_SYSTEMS if name in published]
    systems = {name: published[name] for name in browsed}
    metric = next((name for name in DEFAULT_TAU if name in params.score.metrics), "rouge")
    scored = [_scored(params, folder, name, metric) for name in browsed]
    questions = in_split(QUESTIONS.read(folder / "questions.parquet"), split)
    analysis = json.loads((folder / "analysis.json").read_text())
    about = {
        "profile": folder.name,
        "split": f"{split}, {len(questions):,} questions",
        "protocol": params.data.protocol,
        "ranker": params.ranker.model,
        "generator": params.generator.model,
        "linker": params.linker.generator.model,
    }
    sections = [
        Section("Results", result_tables(published, _caveats(params, folder))),
        Section("Systems by metric", plots=_bars(systems)),
        Section("Depth, τ and training", plots=_curves(params, folder, scored, metric)),
        Section("The data", list(dataset_tables(analysis).values()), plots.dataset_plots(analysis)),
    ]
    report = Report(about, sections, browser_data(questions, scored), _stand_ins(params, systems))
    (folder / "report").mkdir(exist_ok=True)
    (folder / "report" / "index.html").write_text(report.html(), "utf-8")
    (folder / "report" / "tables.md").write_text(report.markdown(), "utf-8")
    print(f"The report is {folder / 'report' / 'index.html'}")


def _scored(params: Profile, folder: Path, name: str, metric: str) -> Scored:
    """The scoring stages left each pair's similarity in the cache."""
    system, metric = read_system(params, folder, name), "exact" if "gold-" in name else metric
    assert system is not None, "a system that was left out is not published"
    return Scored(system, metric, load_metric(metric, settings_of(params)).score(system))


def _caveats(params: Profile, folder: Path) -> Caveats:
    test_ids, reasons = folder / "raw" / SPLIT_FILES["test"], []
    official = read_addresses(Path("data/official.yaml"))[SPLIT_FILES["test"]].sha256
    if (
        params.eval.split != "test"
        or not test_ids.exists()
        or pooch.file_hash(test_ids) != official
    ):
        reasons.append("The paper's figures are on the authors' test split, and these may not be.")
    if params.data.protocol != "released":
        reasons.append(
            "The corrected protocol has more gold than the paper's, and no split overlap."
        )
    return Caveats(reasons, params.score.sts_model, params.retrieval.air.vectors)


def _stand_ins(params: Profile, systems: Systems) -> str:
    notes = [f"{params.score.sts_model} stands in for the paper's STS-BERT."]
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


def _curves(
    params: Profile, folder: Path, scored: Sequence[Scored], metric: str
) -> list[plots.Plot]:
    tuples = in_split(TUPLES.read(folder / "tuples.parquet"), params.eval.split)
    rankings = {
        name: folder / "rankings" / f"{name}.parquet" for name in ("gold-dense", "gold-bm25")
    }
    recalls = {
        name: recall_by_depth(tuples.join(RANKINGS.read(path), on=["id", "choice"]))
        for name, path in rankings.items()
    }
    similarity = load_similarity(metric, settings_of(params))
    matched = [s.system for s in scored if s.metric == metric and not s.system.free_flow]
    f1s = {system.name: f1_by_tau(system, similarity) for system in matched}
    curves = {
        path.parent.name: pl.read_csv(path) for path in sorted(folder.glob("curves/*/train.csv"))
    }
    losses = {
        n: (c["step"].to_list(), c["loss"].rolling_mean(9, min_samples=1, center=True).to_list())
        for n, c in curves.items()
        if len(c)
    }
    rankers = {name: losses.pop(name) for name in ("ranker", "joint-ranker")}
    answerers = {name: losses.pop(name) for name in ANSWERERS}
    return [
        plots.lines(recalls, "depth", "recall, %", "Gold properties found, by depth"),
        plots.lines(f1s, "τ", f"{metric} F1, %", "F1 against the threshold τ"),
        plots.lines(rankers, "step", "MNR loss", "Training the rankers, smoothed"),
        plots.lines(losses, "step", "loss for a token", "Training the generators, smoothed"),
        plots.lines(answerers, "step", "loss for a question", "Training the answerers, smoothed"),
    ]


if __name__ == "__main__":
    run(main)
