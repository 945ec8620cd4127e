"""Boosted trees that give each pair its chance of being gold, in two passes.

The first judges a pair alone. The second also sees what the first made of the other choices.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import lightgbm
import numpy as np
from numpy.typing import NDArray

from ecqa.errors import InputError
from ecqa.progress import track
from ecqa.retrieval.joint.agreement import agreement_features
from ecqa.retrieval.joint.candidates import Pool
from ecqa.retrieval.joint.expected_f1 import select_by_expected_f1
from ecqa.retrieval.joint.features import Column, Features, ranker_features, word_features

# A selected text, and its chance of being gold.
Pick = tuple[str, float]

_FOLDS = 3
_FILES = "alone.txt", "together.txt"


@dataclass(frozen=True)
class Boosting:
    trees: int
    leaves: int
    learning_rate: float


@dataclass(frozen=True)
class Reranker:
    alone: lightgbm.Booster
    together: lightgbm.Booster

    def select(self, pool: Pool) -> list[list[Pick]]:
        """The properties of each choice."""
        features = pair_features(pool)
        features |= agreement_features(pool, chances_by(self.alone, features))
        return picks_of(pool, chances_by(self.together, features))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, trees in zip(_FILES, (self.alone, self.together), strict=True):
            (folder / name).write_text(trees.model_to_string())

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls(*(lightgbm.Booster(model_file=folder / name) for name in _FILES))
        except lightgbm.basic.LightGBMError as error:
            raise InputError(f"the reranker in {folder} won't load: {error}") from None


def train_reranker(
    pools: Sequence[Pool], gold: Sequence[Sequence[Collection[str]]], boosting: Boosting, seed: int
) -> Reranker:
    """`gold` has the references of each pool's choices. The ranker must not have seen them."""
    labels = [labels_of(pool, references) for pool, references in zip(pools, gold, strict=True)]
    features = [pair_features(pool) for pool in track(pools, "features")]
    alone = boost(features, labels, boosting, seed)
    # The second pass must learn from chances that are as unsure as those of a new question.
    folds = np.arange(len(pools)) % _FOLDS
    agreements: dict[int, Features] = {}
    for fold in track(np.unique(folds).tolist(), "folds"):
        others = np.flatnonzero(folds != fold).tolist() or [0]
        trees = boost([features[i] for i in others], [labels[i] for i in others], boosting, seed)
        for index in np.flatnonzero(folds == fold).tolist():
            chances = chances_by(trees, features[index])
            agreements[index] = agreement_features(pools[index], chances)
    joined = [own | agreements[index] for index, own in enumerate(features)]
    return Reranker(alone, boost(joined, labels, boosting, seed))


def pair_features(pool: Pool) -> Features:
    return ranker_features(pool) | word_features(pool)


def labels_of(pool: Pool, gold: Sequence[Collection[str]]) -> Column:
    """NaN for a choice that has no references, as nothing is known of its candidates."""
    pairs = zip(pool.pair_choices, pool.pair_texts, strict=True)
    return np.array([pool.texts[t] in gold[c] if gold[c] else np.nan for c, t in pairs], float)


def boost(
    features: Sequence[Features], labels: Iterable[Column], boosting: Boosting, seed: int
) -> lightgbm.Booster:
    names, target = list(features[0]), np.concatenate(list(labels))
    known = ~np.isnan(target)
    table = np.concatenate([_table(own, names) for own in features])
    settings = {
        "objective": "binary",
        "num_leaves": boosting.leaves,
        "learning_rate": boosting.learning_rate,
        "min_sum_hessian_in_leaf": 1,
        "lambda_l2": 10,
        "feature_fraction": 0.5,
        "max_bin": 63,
        "seed": seed,
        # The same trees with any number of threads.
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
    }
    rows = lightgbm.Dataset(table[known], target[known], feature_name=names)
    return lightgbm.train(settings, rows, boosting.trees)


def chances_by(trees: lightgbm.Booster, features: Features) -> Column:
    return np.asarray(trees.predict(_table(features, trees.feature_name()), num_threads=1))


def picks_of(pool: Pool, chances: Column) -> list[list[Pick]]:
    picks = []
    for choice in range(len(pool.choices)):
        pairs = np.flatnonzero(pool.pair_choices == choice)
        chosen = pairs[select_by_expected_f1(chances[pairs])]
        picks.append([(pool.texts[pool.pair_texts[pair]], float(chances[pair])) for pair in chosen])
    return picks


def _table(features: Features, names: Sequence[str]) -> NDArray[np.float32]:
    return np.stack([features[name] for name in names], axis=1, dtype=np.float32)
