"""Boosted trees in LightGBM's text format, evaluated without LightGBM.

Its OpenMP can crash beside torch's on macOS, so only training, which needs no torch, loads it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ecqa.retrieval.joint.features import Column, Features

Places = NDArray[np.intp]


@dataclass(frozen=True)
class Trees:
    """All trees' splits are numbered together. A leaf is the complement of its value's place."""

    text: str
    names: list[str]
    roots: Places
    columns: Places
    thresholds: Column
    # Each split's left child, then its right one.
    children: Places
    values: Column

    @classmethod
    def parse(cls, text: str) -> Self:
        """A binary classifier with numerical splits. Any other text raises ValueError."""
        body, end, _ = text.partition("end of trees")
        header, *trees = (
            dict(line.partition("=")[::2] for line in block.splitlines())
            for block in body.split("Tree=")
        )
        if not (end and trees and header.get("objective") == "binary sigmoid:1"):
            raise ValueError("it is not a whole binary classifier of LightGBM's")

        def numbers(key: str, kind: type) -> list[NDArray[np.generic]]:
            return [np.array(tree[key].split(), kind) for tree in trees]

        values, left, right = (
            numbers("leaf_value", float),
            *(numbers(key, np.intp) for key in ("left_child", "right_child")),
        )
        roots, children, splits, leaves = [], [], 0, 0
        for own_values, *sides in zip(values, left, right, strict=True):
            pairs = np.stack(sides, axis=1).astype(np.intp)
            roots.append(splits if len(pairs) else ~leaves)
            children.append(np.where(pairs < 0, pairs - leaves, pairs + splits).ravel())
            splits, leaves = splits + len(pairs), leaves + len(own_values)
        return cls(
            text,
            header["feature_names"].split(),
            np.array(roots),
            np.concatenate(numbers("split_feature", np.intp)),
            np.concatenate(numbers("threshold", float)),
            np.concatenate(children),
            np.concatenate(values),
        )

    def chances(self, features: Features) -> Column:
        table = table_of(features, self.names)
        cells, nodes = table.ravel(), np.tile(self.roots, len(table))
        starts = np.repeat(np.arange(0, table.size, table.shape[1]), len(self.roots))
        walking = np.flatnonzero(nodes >= 0)
        while len(walking):
            at = nodes[walking]
            goes_right = cells[starts[walking] + self.columns[at]] > self.thresholds[at]
            nodes[walking] = reached = self.children[2 * at + goes_right]
            walking = walking[reached >= 0]
        chances: Column = 1 / (1 + np.exp(-self.values[~nodes].reshape(len(table), -1).sum(1)))
        return chances


def table_of(features: Features, names: list[str]) -> NDArray[np.float32]:
    return np.stack([features[name] for name in names], axis=1, dtype=np.float32)
