"""What a question's other choices say of a pair. One writer explained them all, in like words."""

from itertools import pairwise

import numpy as np

from ecqa.retrieval.joint.candidates import Pool
from ecqa.retrieval.joint.features import Column, Features, stems_of, with_standing


def agreement_features(pool: Pool, chances: Column) -> Features:
    """`chances` are a first pass's: for each pair, the probability that its text is gold."""
    texts, choices = pool.pair_texts, pool.pair_choices
    chance_of = np.zeros((len(pool.texts), len(pool.choices)))
    chance_of[texts, choices] = chances
    others = ~np.eye(len(pool.choices), dtype=bool)[choices]
    right = np.array(pool.correct)
    cosines = pool.query_cosines[texts]

    def of_others(table: Column) -> Column:
        found: Column = (table * others).max(axis=1)
        return found

    features = {
        **with_standing("chance", chances, pool),
        "expected_gold": chance_of.sum(axis=0)[choices],
        "others_confidence": (chance_of.max(axis=0) * others).sum(axis=1) / others.sum(axis=1),
        "others_chance": of_others(chance_of[texts]),
        "others_cosine": of_others(cosines),
        "mean_cosine": cosines.mean(axis=1),
        "answers_cosine": cosines[:, right].max(axis=1),
        "others_mentioned": (pool.mentions[texts] * others).sum(axis=1),
        "answer_mentioned": pool.mentions[texts][:, right].any(axis=1),
    }
    for name, likeness in _likenesses(pool).items():
        np.fill_diagonal(likeness, 0)
        # For each pair and each choice, the best support from one of that choice's candidates.
        support = np.stack([(likeness * column).max(axis=1) for column in chance_of.T], 1)[texts]
        features |= {
            f"{name}_own": support[np.arange(len(texts)), choices],
            f"{name}_answers": support[:, right].max(axis=1),
            f"{name}_best": of_others(support),
            **with_standing(f"{name}_all", (support * others).sum(axis=1), pool),
        }
    lengths = np.array([len(text.split()) for text in pool.texts])
    weights = others @ chance_of.T + 1e-6
    features["length_beside_others"] = lengths[texts] - weights @ lengths / weights.sum(axis=1)
    return features


def _likenesses(pool: Pool) -> dict[str, Column]:
    """Of every two texts, with the choices' words set aside."""
    asked = set(stems_of(pool.question))
    offered = {word for choice in pool.choices for word in stems_of(choice)} - asked
    frames = [["_" if word in offered else word for word in stems_of(text)] for text in pool.texts]
    rarity = {**pool.rarity, "_": 0}
    return {
        "meaning": pool.vectors @ pool.vectors.T,
        "words": _cosines([{word: rarity[word] for word in frame} for frame in frames]),
        "added_words": _cosines(
            [{word: rarity[word] for word in frame if word not in asked} for frame in frames]
        ),
        "phrasing": _cosines(
            [{f"{a} {b}": 1 for a, b in pairwise(["^", *frame, "$"]) if a != b} for frame in frames]
        ),
    }


def _cosines(bags: list[dict[str, float]]) -> Column:
    column_of: dict[str, int] = {}
    columns = [column_of.setdefault(term, len(column_of)) for bag in bags for term in bag]
    table = np.zeros((len(bags), len(column_of)), np.float32)
    rows = np.repeat(np.arange(len(bags)), list(map(len, bags)))
    table[rows, columns] = [weight for bag in bags for weight in bag.values()]
    table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-6
    return table @ table.T
