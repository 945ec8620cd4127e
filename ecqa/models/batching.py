"""Training batches with little padding."""

import random
from collections.abc import Callable, Sequence

# Sorting only within a pool leaves the batches different from one epoch to the next.
_POOL_BATCHES = 50


def batches_by_length[Item](
    items: Sequence[Item], size: int, length: Callable[[Item], int], chance: random.Random
) -> list[list[Item]]:
    """Batches of `size` items of like length, in random order."""
    order = chance.sample(items, len(items))
    batches = []
    for start in range(0, len(order), size * _POOL_BATCHES):
        pool = sorted(order[start : start + size * _POOL_BATCHES], key=length)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    chance.shuffle(batches)
    return batches
