"""A slow log-softmax with hundreds of digits, to measure the quick ones against."""

from decimal import Decimal, localcontext

import numpy as np


def precise_log_softmax(scores: np.ndarray) -> np.ndarray:
    """The log-softmax of one row of scores, rounded to float64 only at the end.

    Args:
        scores: Finite scores, (K,). They are not shifted, so keep them between -1e6 and 1e6.

    Returns:
        The log-probabilities in float64, (K,).
    """
    with localcontext(prec=360):  # enough to add the smallest float64 to 1 and keep its digits
        exact = [Decimal(float(score)) for score in scores]
        log_total = sum((score.exp() for score in exact), Decimal(0)).ln()
        return np.array([float(score - log_total) for score in exact])
