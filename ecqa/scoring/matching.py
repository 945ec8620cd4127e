"""F1 over the largest matching between predicted and reference properties."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment


def largest_matching(similarities: NDArray[np.float64], tau: float) -> list[tuple[int, int]]:
    """The most pairs at or above τ that share no row or column; of those, the most similar."""
    # A ratio that equals τ on paper, such as SPICE's 2/5, can fall a rounding error short of it.
    edges = similarities >= tau - 1e-9
    weights = edges * (1 + similarities / (1 + min(similarities.shape)))
    rows, columns = linear_sum_assignment(weights, maximize=True)
    return [(int(r), int(c)) for r, c in zip(rows, columns, strict=True) if edges[r, c]]


def f1(matched: int, predicted: int, references: int) -> float:
    return 2 * matched / (predicted + references) if matched else 0.0
