"""Fill the result tables in the README and docs/ from metrics/: `python -m ecqa.report.docs`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ecqa.answering.answers import ANSWERERS
from ecqa.report.evidence import evidence_tables
from ecqa.report.markdown import label, stand_in_notes, systems_table, table, with_margin
from ecqa.report.metrics_file import Systems, metrics_of, read_systems
from ecqa.report.paper import AUTHORS_NAMES, PAPER
from ecqa.report.tables import dataset_tables, headline_systems
from ecqa.scoring.catalogue import METRICS

_SLOT = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
_RELEASED = "gold-joint", "gold-bm25-topk", "gold-dense-topk"


def filled_pages(root: Path) -> dict[Path, str]:
    """Each page's text, with its tables as metrics/ now gives them."""
    tables = _tables(root / "metrics")
    return {
        page: _SLOT.sub(lambda m: f"{m[1]}{tables[m[2]]}\n{m[3]}", page.read_text("utf-8"))
        for page in (root / "README.md", *sorted(root.glob("docs/*.md")))
    }


def _tables(folder: Path) -> dict[str, str]:
    cpu, released = read_systems(folder / "cpu"), read_systems(folder / "cpu-released")
    authors = {
        AUTHORS_NAMES.get(system["name"], system["name"]): metrics_of(system)
        for file in read_systems(folder / "authors").values()
        for system in file["systems"]
    }
    main = _only(cpu, *headline_systems(cpu))
    gold = {name: scores for name, scores in main.items() if "exact" in scores}
    properties = {name: s for name, s in main.items() if "right" in s and name not in gold}
    free_flow = {name: scores for name, scores in main.items() if "right" not in scores}
    versus = read_systems(folder / "versus")
    prompted = _only(versus, "xgp-prompted", "xgf-prompted")
    analysis = YAML().load(folder / "cpu" / "dataset.yaml")
    return {
        "gold": _results(gold),
        "released": systems_table(_only(released, *_RELEASED), ["exact"], PAPER, intervals=True),
        "properties": _results(properties),
        "free-flow": _results(free_flow),
        "versus": _versus(_only(versus, "silver-joint"), cpu),
        "versus-prompted": _versus(prompted, cpu),
        "headline": _headline(prompted, cpu),
        "answers": _answers(_only(cpu, *ANSWERERS)),
        "authors": systems_table(authors, paper=PAPER),
        "controls": _controls(cpu, authors),
        **{name: found.markdown() for name, found in dataset_tables(analysis).items()},
        **evidence_tables(folder),
    }


def _results(systems: Systems) -> str:
    """`addressed` stands beside the scores, as `accept` can pass a fact that ignores the choice."""
    flat = {name: {**scores, **scores["desiderata"]} for name, scores in systems.items()}
    return systems_table(flat, [*METRICS, "addressed"], PAPER, intervals=True)


def _versus(runs: Systems, cpu: Systems) -> str:
    systems = list(_labelled(runs, cpu))
    metrics = [m for m in METRICS if any(m in system["scores"] for _, system in systems)]
    rows = [
        [text, f"{system['rows']:,}", *(_tested(system["scores"][m]) for m in metrics)]
        for text, system in systems
    ]
    header = ["system", "rows", *metrics]
    return table(header, rows) + stand_in_notes({n: cpu[n] for n in runs if n in cpu})


def _headline(runs: Systems, cpu: Systems) -> str:
    metrics, rows = ("accept", "sts", "spice", "novel"), []
    for text, system in _labelled(runs, cpu):
        scores = (system["scores"][metric] for metric in metrics)
        rows.append([text, *(with_margin(s["value"], s["low"], s["high"]) for s in scores)])
    return table(["system", *metrics], rows)


def _labelled(runs: Systems, cpu: Systems) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each run's systems, of which the first is the one that it tests."""
    for name, run in runs.items():
        ours, *others = run["systems"]
        yield f"**{label(name, cpu.get(name, {}))}**", ours
        for other in others:
            own = other["name"]
            theirs = f"the authors' `{AUTHORS_NAMES.get(own, own)}`"
            yield f"`{own}`" if re.search("linked|control", own) else theirs, other


def _tested(score: Mapping[str, Any]) -> str:
    if "paired" in score:
        return f"{score['value']:.1f} ({score['paired']['p_value']:g})"
    return with_margin(score["value"], score["low"], score["high"])


def _answers(systems: Systems) -> str:
    rows = [
        [
            label(name, scores),
            f"{scores['accuracy']:.1f}",
            f"{scores['low']['accuracy']:.1f}-{scores['high']['accuracy']:.1f}",
            f"{scores['p_against_plain']:.2g}" if "p_against_plain" in scores else "",
        ]
        for name, scores in systems.items()
    ]
    header = ["system", "accuracy", "95% interval", "p, against `answer-plain`"]
    return table(header, rows) + stand_in_notes(systems)


def _controls(systems: Systems, authors: Systems) -> str:
    """Bold marks a score of at least half that of the authors' generator."""
    yardsticks = {"": "xgp", "-free-flow": "xgf-i"}
    metrics = [m for m in METRICS if all(m in authors[name] for name in yardsticks.values())]
    rows = []
    for ending, generator in yardsticks.items():
        yardstick = authors[generator]
        rows.append([f"the authors' `{generator}`", *(f"{yardstick[m]:.1f}" for m in metrics)])
        for name, scores in systems.items():
            if name.startswith("control-") and name.endswith("-free-flow") == bool(ending):
                cells = (_marked(scores.get(m), yardstick[m] / 2) for m in metrics)
                rows.append([f"`{name}`", *cells])
    return table(["system", *metrics], rows)


def _marked(score: float | None, limit: float) -> str:
    if score is None:
        return ""
    return f"**{score:.1f}**" if score >= limit else f"{score:.1f}"


def _only(systems: Systems, *names: str) -> Systems:
    return {name: systems[name] for name in names}


if __name__ == "__main__":
    for page, text in filled_pages(Path()).items():
        page.write_text(text, "utf-8")
