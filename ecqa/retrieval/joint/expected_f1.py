"""The selector that takes as many candidates as give the best expected F1."""

from itertools import accumulate

import numpy as np

from ecqa.retrieval.joint.features import Column

# Beyond these, chances are too small to move the choice.
_CONSIDERED = 10


def select_by_expected_f1(chances: Column) -> list[int]:
    """Candidates, likeliest first, if each is gold independently and with its own chance.

    The best set is always some number of the likeliest (Lewis, 1995).
    """
    order = np.argsort(-chances, kind="stable")[:_CONSIDERED]
    outcomes = [np.array([1 - chance, chance]) for chance in chances[order]]
    # The distribution of the number of gold texts among the first k, and among the rest.
    taken = list(accumulate(outcomes, np.convolve))
    left = list(accumulate(reversed(outcomes), np.convolve, initial=np.ones(1)))[-2::-1]
    expected = []
    for k, (hits, misses) in enumerate(zip(taken, left, strict=True), 1):
        hit, missed = np.ogrid[: len(hits), : len(misses)]
        expected.append(hits @ (2 * hit / (k + hit + missed)) @ misses)
    return list(map(int, order[: np.argmax(expected) + 1]))
