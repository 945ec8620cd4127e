"""Boosted trees that give each pair its chance of being gold, in two passes.

The first judges a pair alone. The second also sees what the first made of the other choices.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ecqa.errors import InputError
from ecqa.retrieval.joint.agreement import agreement_features
from ecqa.retrieval.joint.candidates import Pool
from ecqa.retrieval.joint.expected_f1 import select_by_expected_f1
from ecqa.retrieval.joint.features import Column, Features, ranker_features, word_features
from ecqa.retrieval.joint.trees import Trees

# A selected text, and its chance of being gold.
Pick = tuple[str, float]

_FILES = "alone.txt", "together.txt"


@dataclass(frozen=True)
class Reranker:
    alone: Trees
    together: Trees

    def select(self, pool: Pool) -> list[list[Pick]]:
        """The properties of each choice."""
        features = pair_features(pool)
        features |= agreement_features(pool, self.alone.chances(features))
        return picks_of(pool, self.together.chances(features))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, trees in zip(_FILES, (self.alone, self.together), strict=True):
            (folder / name).write_text(trees.text, "utf-8", newline="\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls(*(Trees.parse((folder / name).read_text("utf-8")) for name in _FILES))
        except (OSError, KeyError, ValueError) as error:
            raise InputError(f"the reranker in {folder} won't load: {error}") from None


def pair_features(pool: Pool) -> Features:
    return ranker_features(pool) | word_features(pool)


def picks_of(pool: Pool, chances: Column) -> list[list[Pick]]:
    picks = []
    for choice in range(len(pool.choices)):
        pairs = np.flatnonzero(pool.pair_choices == choice)
        chosen = pairs[select_by_expected_f1(chances[pairs])]
        picks.append([(pool.texts[pool.pair_texts[pair]], float(chances[pair])) for pair in chosen])
    return picks
