"""ROUGE-L (Lin, 2004) over words split at spaces."""

from collections.abc import Collection, Mapping, Sequence

from ecqa.scoring.similarity import Pair

_BETA = 1.2


class Rouge:
    signature = f"rouge|variant:L|beta:{_BETA}|version:2"

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        return {pair: _f_measure(*map(str.split, pair)) for pair in pairs}


def _f_measure(words: Sequence[str], reference_words: Sequence[str]) -> float:
    common = common_subsequence_length(words, reference_words)
    return (1 + _BETA**2) * common / (len(words) + _BETA**2 * len(reference_words))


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
