"""ROUGE-L (Lin, 2004) over words split at spaces."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from ecqa.scoring.cache import cached
from ecqa.scoring.similarity import Pair

_BETA = 1.2


class Rouge:
    signature = f"rouge|variant:L|beta:{_BETA}|version:1"

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        return cached(self.signature, pairs, _compute)


def _compute(pairs: Sequence[Pair]) -> Iterable[tuple[Pair, float]]:
    for predicted, reference in pairs:
        words, reference_words = predicted.split(), reference.split()
        common = common_subsequence_length(words, reference_words)
        weighted_length = len(words) + _BETA**2 * len(reference_words)
        yield (predicted, reference), (1 + _BETA**2) * common / weighted_length


def common_subsequence_length(first: Sequence[str], second: Sequence[str]) -> int:
    """The usual table, with a whole row held in the bits of one integer."""
    positions: dict[str, int] = {}
    for index, word in enumerate(first):
        positions[word] = positions.get(word, 0) | 1 << index
    row = all_ones = (1 << len(first)) - 1
    for word in second:
        matches = row & positions.get(word, 0)
        row = ((row + matches) | (row - matches)) & all_ones
    return len(first) - row.bit_count()
