"""The paper's appendix A.6: choose each metric's τ from pairs labelled similar or not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from ecqa.data.records import flag_in, read_records, text_in
from ecqa.data.text import clean
from ecqa.errors import InputError
from ecqa.scoring.catalogue import DEFAULT_TAU
from ecqa.scoring.matched import similarities
from ecqa.scoring.metrics import STS_MODEL, Settings, check_have_tau, load_similarity
from ecqa.scoring.similarity import Pair
from ecqa.scoring.statistics import percent

_COLUMNS = ("prediction", "reference", "similar")


@dataclass(frozen=True)
class Calibration:
    """F1 and Pearson's r are in percent. r is None if the metric gave every pair one score."""

    tau: float
    f1: float
    pearson: float | None
    signature: str


def calibrate(
    file: str | PathLike[str], metrics: Iterable[str] | None = None, sts_model: str = STS_MODEL
) -> dict[str, Calibration]:
    """The file has the columns `prediction`, `reference` and `similar` (1 or 0)."""
    names = [name.lower() for name in metrics or DEFAULT_TAU]
    check_have_tau(names)
    loaded = {name: load_similarity(name, Settings(sts_model=sts_model)) for name in names}
    pairs, labels = _read_labelled_pairs(Path(file))
    calibrations = {}
    for name, similarity in loaded.items():
        score_of = similarities(similarity, set(pairs))
        scores = [score_of[pair] for pair in pairs]
        tau, f1 = best_threshold(scores, labels)
        pearson = percent(np.corrcoef(scores, labels)[0, 1]) if len(set(scores)) > 1 else None
        calibrations[name] = Calibration(tau, percent(f1), pearson, similarity.signature)
    return calibrations


def best_threshold(scores: Sequence[float], labels: Sequence[bool]) -> tuple[float, float]:
    """The τ with the best F1, and that F1. It lies midway between the scores that it parts."""
    levels, level_of = np.unique(scores, return_inverse=True)
    accepted = np.bincount(level_of)[::-1].cumsum()[::-1]
    rightly = np.bincount(level_of, weights=labels)[::-1].cumsum()[::-1]
    f1s = 2 * rightly / (accepted + sum(labels))
    best = len(f1s) - 1 - int(f1s[::-1].argmax())
    below = levels[best - 1] if best else 0
    midway = float(levels[best] + below) / 2
    # The fewest digits that still part them.
    rounded = (round(midway, digits) for digits in range(2, 17))
    return next((tau for tau in rounded if below < tau <= levels[best]), midway), float(f1s[best])


def _read_labelled_pairs(path: Path) -> tuple[list[Pair], list[bool]]:
    pairs, labels = [], []
    for record in read_records(path, _COLUMNS):
        label = flag_in(record, "similar")
        if label is None or not record[1].keys() >= set(_COLUMNS):
            raise InputError(f"{record[0]}: each row needs {', '.join(_COLUMNS)} (1 or 0)")
        pairs.append((clean(text_in(record, "prediction")), clean(text_in(record, "reference"))))
        labels.append(label)
    if len(set(labels)) < 2:
        raise InputError(f"{path}: it needs both similar and dissimilar pairs")
    return pairs, labels
