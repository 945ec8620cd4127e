"""Train the reranker's trees, with LightGBM."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ecqa.errors import InputError
from ecqa.progress import track
from ecqa.retrieval.joint.agreement import agreement_features
from ecqa.retrieval.joint.candidates import Pool
from ecqa.retrieval.joint.features import Column, Features
from ecqa.retrieval.joint.reranker import Reranker, pair_features
from ecqa.retrieval.joint.trees import Trees, table_of
from ecqa.retrieval.settings import Boosting

try:
    import lightgbm
except OSError as error:
    raise InputError(f"LightGBM needs OpenMP (macOS: `brew install libomp`): {error}") from None

_FOLDS = 3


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
            chances = trees.chances(features[index])
            agreements[index] = agreement_features(pools[index], chances)
    joined = [own | agreements[index] for index, own in enumerate(features)]
    return Reranker(alone, boost(joined, labels, boosting, seed))


def labels_of(pool: Pool, gold: Sequence[Collection[str]]) -> Column:
    """NaN for a choice that has no references, as nothing is known of its candidates."""
    pairs = zip(pool.pair_choices, pool.pair_texts, strict=True)
    return np.array([pool.texts[t] in gold[c] if gold[c] else np.nan for c, t in pairs], float)


def boost(
    features: Sequence[Features], labels: Iterable[Column], boosting: Boosting, seed: int
) -> Trees:
    names, target = list(features[0]), np.concatenate(list(labels))
    known = ~np.isnan(target)
    table = np.concatenate([table_of(own, names) for own in features])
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
    return Trees.parse(lightgbm.train(settings, rows, boosting.trees).model_to_string())
