"""The manual's tables of how far `accept` can be trusted, and of what blind readers found."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl
from ruamel.yaml import YAML

from ecqa.report.markdown import table, with_margin


def evidence_tables(folder: Path) -> dict[str, str]:
    sets = YAML().load(folder / "cpu" / "agreement.yaml")["sets"]
    pairs, controls, beside = (
        json.loads((folder / "accept" / f"{name}.json").read_bytes())
        for name in ("pairs", "controls", "beside")
    )
    # The table of every metric has the controls themselves.
    yardsticks = [s for s in controls["systems"] if not re.fullmatch(r"control-\S+", s["name"])]
    return {
        "agreement": _agreement(sets),
        "feb": _rated_systems(sets["FEB"]["systems"]),
        "pairs": _pairs(pairs),
        "accept-controls": _accept(yardsticks),
        "accept-beside": _accept(beside["systems"]),
        **{f"reading-{path.stem}": _reading(path) for path in folder.glob("reading/*.csv")},
    }


def _agreement(sets: Mapping[str, Any]) -> str:
    def cell(found: Mapping[str, float]) -> str:
        return f"{found['value']:.2f} ({found['low']:.2f} to {found['high']:.2f})"

    metrics = next(iter(sets.values()))["metrics"]
    rows = [[f"`{m}`", *(cell(own["metrics"][m]) for own in sets.values())] for m in metrics]
    rows.append(["one more rater", *(cell(own["rater"]) for own in sets.values())])
    header = ["", *(f"{name}, {own['explanations']:,} explanations" for name, own in sets.items())]
    return table(header, rows)


def _rated_systems(systems: Mapping[str, Mapping[str, float]]) -> str:
    rows = [
        ["people's mean rating", *(f"{own['rating']:.2f}" for own in systems.values())],
        ["`accept`", *(f"{own['accept']:.1f}" for own in systems.values())],
    ]
    return table(["FEB's system", *systems], rows)


def _pairs(sets: Mapping[str, Any]) -> str:
    kinds = "all", "justifications", "refutations"
    rows = [
        [name, *(f"{own[kind]['won']:.0f}% of {own[kind]['pairs']}" for kind in kinds)]
        for name, own in sets.items()
    ]
    return table(["the true one wins", *kinds], rows)


def _accept(systems: list[Mapping[str, Any]]) -> str:
    rows = []
    for system in systems:
        score = system["scores"]["accept"]
        sides = (
            f"{score[side]['value']:.1f}" if side in score else "" for side in ("right", "wrong")
        )
        overall = with_margin(score["value"], score["low"], score["high"])
        rows.append([system["name"], f"{system['rows']:,}", overall, *sides])
    return table(["system", "rows", "accept", "right", "wrong"], rows)


def _reading(path: Path) -> str:
    counted = (
        pl.read_csv(path, schema_overrides={"id": pl.String}, glob=False)
        .group_by("source", paragraphs=pl.col("choice").is_null())
        .agg(pl.len(), pl.mean("informative"), pl.mean("false"))
        .sort("paragraphs", "false", "source")
    )
    rows = [
        [name, f"{count} {'paragraphs' if whole else 'choices'}", f"{good:.0%}", f"{false:.1%}"]
        for name, whole, count, good, false in counted.rows()
    ]
    return table(["source", "read", "true and informative", "anything false"], rows)
