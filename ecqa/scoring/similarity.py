"""What a similarity metric is."""

import re
from collections.abc import Collection, Mapping
from typing import Protocol

# A predicted text and a reference, both cleaned and neither empty.
Pair = tuple[str, str]


class Similarity(Protocol):
    @property
    def signature(self) -> str:
        """Everything that a pair's score depends on, besides the pair."""

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        """A score from 0 to 1 for each pair, whatever the other pairs are."""


class Exact:
    signature = "exact|version:2"

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        return {pair: float(_unspaced(pair[0]) == _unspaced(pair[1])) for pair in pairs}


def _unspaced(text: str) -> str:
    """T-shirt, T shirt and Tshirt are one word, but 1 6 is not 16."""
    return re.sub(r" (?!(?<=\d )[-\d])", "", text)
