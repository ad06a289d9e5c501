"""The gradient G of each row's loss with respect to its scores F. Inputs are not checked."""

import numpy as np

from ..losses import target_rows, violations
from ..probabilities import softmax


def cross_entropy_gradient(F: np.ndarray, y: np.ndarray, smoothing: float = 0.0) -> np.ndarray:
    return softmax(F) - target_rows(y, F, smoothing)


def hinge_gradient(F: np.ndarray, y: np.ndarray) -> np.ndarray:
    return balanced(violations(F, y) > 0, y)


def balanced(pushes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Give each true class minus the sum of the others: a row of either gradient sums to 0."""
    G, true = pushes.astype(np.promote_types(pushes.dtype, "f4")), (np.arange(len(y)), y)
    G[true] = 0
    G[true] -= np.einsum("nk->n", G)
    return G
