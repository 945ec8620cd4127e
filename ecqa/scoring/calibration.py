"""Hold the metrics against a user's labels.

Pairs labelled similar or not give each metric's τ, as in the paper's appendix A.6. Graded ratings
give each metric's agreement with them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecqa.data.cells import flag_in, text_in
from ecqa.data.columns import Columns, Sheet
from ecqa.data.text import clean
from ecqa.errors import InputError
from ecqa.progress import notify
from ecqa.scoring.agreement import Agreement
from ecqa.scoring.api import Scorer
from ecqa.scoring.catalogue import DEFAULT_TAU
from ecqa.scoring.matched import similarities
from ecqa.scoring.metrics import STS_MODEL, Settings, check_have_tau, load_similarity, names_of
from ecqa.scoring.ratings import COLUMNS as RATING_COLUMNS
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
    file: Any,
    metrics: Iterable[str] | None = None,
    sts_model: str = STS_MODEL,
    *,
    columns: Mapping[str, str] | None = None,
    references: Any = None,
    questions: Any = None,
) -> dict[str, Calibration] | Agreement:
    """The file or table has the columns `prediction`, `reference` and `similar` (1 or 0).

    Or it has predictions as `score` reads them, and a `rating`. Only those take `references` and
    `questions`.
    """
    mapping = Columns(columns, list(dict.fromkeys((*_COLUMNS, *RATING_COLUMNS))))
    sheet = mapping.read(file, "the labels")
    mapping.check_found([sheet])
    if not (labels := sheet.first_of("similar", "rating")):
        raise sheet.lacking("`similar` or `rating`", "similar=SOURCE or --column rating=SOURCE")
    if labels == "rating":
        options = {"questions": questions, "sts_model": sts_model}
        return Scorer(references, metrics or None, split="all", **options).agreement(sheet)
    if references is not None or questions is not None:
        raise InputError(f"{sheet.source}: labelled pairs take no --references or --questions")
    return _thresholds(sheet, names_of(metrics or DEFAULT_TAU), sts_model)


def _thresholds(sheet: Sheet, names: Sequence[str], sts_model: str) -> dict[str, Calibration]:
    check_have_tau(names)
    pairs, labels = _labelled_pairs(sheet)
    loaded = {name: load_similarity(name, Settings(sts_model=sts_model)) for name in names}
    calibrations, unusable = {}, []
    for name, similarity in loaded.items():
        score_of = similarities(similarity, set(pairs))
        scores = [score_of[pair] for pair in pairs]
        if not any(score and label for score, label in zip(scores, labels, strict=True)):
            unusable.append(name)
            continue
        tau, f1 = best_threshold(scores, labels)
        pearson = percent(np.corrcoef(scores, labels)[0, 1]) if len(set(scores)) > 1 else None
        calibrations[name] = Calibration(tau, percent(f1), pearson, similarity.signature)
    if unusable:
        message = f"no τ works for {', '.join(unusable)}, as every similar pair scores 0"
        if not calibrations:
            raise InputError(f"{sheet.source}: {message}")
        notify(message)
    return calibrations


def best_threshold(scores: Sequence[float], labels: Sequence[bool]) -> tuple[float, float]:
    """The τ above 0 with the best F1, and that F1. It is midway between the scores it parts."""
    levels, level_of = np.unique(scores, return_inverse=True)
    accepted = np.bincount(level_of)[::-1].cumsum()[::-1]
    rightly = np.bincount(level_of, weights=labels)[::-1].cumsum()[::-1]
    f1s = 2 * rightly / (accepted + sum(labels)) * (levels > 0)
    best = len(f1s) - 1 - int(f1s[::-1].argmax())
    below = levels[best - 1] if best else 0
    midway = float(levels[best] + below) / 2
    # The fewest digits that still part them.
    rounded = (round(midway, digits) for digits in range(2, 17))
    return next((tau for tau in rounded if below < tau <= levels[best]), midway), float(f1s[best])


def _labelled_pairs(sheet: Sheet) -> tuple[list[Pair], list[bool]]:
    for name in _COLUMNS:
        if not sheet.first_of(name):
            raise sheet.lacking(f"`{name}`", f"{name}=SOURCE")
    pairs, labels = [], []
    for record in sheet.records:
        label = flag_in(record, "similar")
        if label is None or not record[1].keys() >= set(_COLUMNS):
            raise InputError(f"{record[0]}: each row needs {', '.join(_COLUMNS)} (1 or 0)")
        pairs.append((clean(text_in(record, "prediction")), clean(text_in(record, "reference"))))
        labels.append(label)
    if len(set(labels)) < 2:
        raise InputError(f"{sheet.source}: it needs both similar and dissimilar pairs")
    return pairs, labels
