"""Fit the coefficients of `accept` anew: `python -m ecqa.scoring.accept.refit DATA RATINGS`.

DATA is a data folder, and RATINGS the folder of the studies' files or a list of their addresses.
"""

import math
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from ecqa.data.matching import match_tuples
from ecqa.data.questions import read_questions
from ecqa.data.splits import in_split
from ecqa.progress import track
from ecqa.scoring.accept.claims import Claim, claims_in
from ecqa.scoring.accept.coefficients import FILE, Coefficients, Numbers
from ecqa.scoring.accept.corruptions import labelled_claims
from ecqa.scoring.accept.reader import Reader
from ecqa.scoring.accept.wording import wording_of
from ecqa.scoring.ratings import Rated
from ecqa.scoring.similarity import Pair
from ecqa.scoring.studies import FEB, in_development_part, read_studies

_TRAIN_QUESTIONS = 600
# These were chosen by cross-validation on the development part.
_RIDGE, _INVERSE_PENALTY, _LAYER_WEIGHTS = 15, 3, (1, 0.5)
# Each system's mean is an example too, of this weight, or the fit blurs the order of systems.
_SYSTEM_WEIGHT = 2_500
# FEB has a third as many explanations as the other study.
_FEB_WEIGHT = 2
# Large, so that the penalty hardly touches a study's level.
_LEVEL_SCALE = 3.0


def refit(data: Path, ratings: Path) -> Coefficients:
    questions = read_questions(data, "corrected")[0]
    studies = read_studies(ratings, questions, "corrected", in_development_part)
    train = match_tuples(in_split(questions, "train", _TRAIN_QUESTIONS), "corrected")
    return fit(studies, list(labelled_claims(train)), Reader("auto"))


def fit(
    studies: Mapping[str, Rated], labelled: Sequence[tuple[Claim, bool]], reader: Reader
) -> Coefficients:
    rated = [
        (claim, fmean(ratings), name, writer)
        for name, study in studies.items()
        for row, ratings, writer in zip(
            study.explanations.rows, study.ratings, study.writers, strict=True
        )
        for claim in claims_in(row, row.runs[0], free_flow=False)
    ]
    claims, *columns = zip(*rated, strict=True)
    means, study, writer = map(np.array, columns)
    _, first = _outputs(reader, [claim.after_question for claim in claims])
    probabilities, second = _outputs(reader, [claim.after_references for claim in claims])
    wording = np.array([wording_of(claim) for claim in claims])
    rating_base, (by_wording, by_first, by_second) = _rating(
        [wording, first, second], means, study, writer
    )

    # What every rater accepted is relevant too, in other words than ECQA's.
    _, examples = _outputs(reader, [claim.after_question for claim, _ in labelled])
    accepted = first[means == 1]
    bears = [*(label for _, label in labelled), *[True] * len(accepted)]
    relevance_base, relevance = _relevance(np.vstack([examples, accepted]), bears)

    # On justifications, a refutation's formula then gives the raters' mean.
    entailment, contradiction = probabilities.T
    supported = 1 - (1 - entailment) * expit(-relevance_base - first @ relevance)
    refutation = means.mean(keepdims=True) / np.mean((1 - contradiction) * supported)
    return Coefficients(
        rating_base, by_wording, by_first, by_second, relevance_base, relevance, refutation
    )


def _outputs(reader: Reader, pairs: Sequence[Pair]) -> tuple[Numbers, Numbers]:
    distinct = sorted(set(pairs))
    found = {pair: own for pair, *own in track(reader.outputs(distinct), "accept", len(distinct))}
    probabilities, states = zip(*(found[pair] for pair in pairs), strict=True)
    return np.array(probabilities), np.array(states)


def _rating(
    blocks: Sequence[Numbers], means: Numbers, study: Numbers, writer: Numbers
) -> tuple[Numbers, list[Numbers]]:
    """The studies asked different things, so each has its own level. Ours is between them."""
    wording, *states = blocks
    scales = [_scale(wording, (1,)), *(_scale(own, _LAYER_WEIGHTS) for own in states)]
    levels = _LEVEL_SCALE * (study[:, None] == np.unique(study))
    features = np.hstack([*(b * s for b, s in zip(blocks, scales, strict=True)), levels])
    systems = [writer == name for name in np.unique(writer) if name]
    ridge = Ridge(_RIDGE).fit(
        np.vstack([features, *(features[own].mean(0) for own in systems)]),
        [*means, *(means[own].mean() for own in systems)],
        [*np.where(study == FEB, _FEB_WEIGHT, 1), *[_SYSTEM_WEIGHT] * len(systems)],
    )
    *weights, by_study = np.split(ridge.coef_, np.cumsum(list(map(len, scales))))
    base = ridge.intercept_ + _LEVEL_SCALE * by_study.mean(keepdims=True)
    return base, [own * scale for own, scale in zip(weights, scales, strict=True)]


def _relevance(states: Numbers, bears: Sequence[bool]) -> tuple[Numbers, Numbers]:
    scale, centre = _scale(states, _LAYER_WEIGHTS), states.mean(0)
    logistic = LogisticRegression(alpha=1 / _INVERSE_PENALTY, tol=1e-6, max_iter=1_000)
    weights = logistic.fit((states - centre) * scale, bears).coef_[0] * scale
    return logistic.intercept_ - centre @ weights, weights


def _scale(block: Numbers, part_weights: Sequence[float]) -> Numbers:
    """What gives each part of a block, such as a layer, the spread of its weight."""
    width = block.shape[1] // len(part_weights)
    scale: Numbers = np.repeat(part_weights, width) / StandardScaler().fit(block).scale_
    return scale / math.sqrt(width)


if __name__ == "__main__":
    FILE.write_text(refit(*map(Path, sys.argv[1:])).as_text(), "utf-8")
