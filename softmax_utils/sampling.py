"""Choose a class at random from scores, as a language model chooses its next token."""

import numpy as np
from numpy.typing import ArrayLike

from .maths.inputs import as_count, as_scores, as_setting
from .maths.probabilities import softmax


def filtered(
    scores: ArrayLike, temperature: float = 1.0, top_k: int | None = None, top_p: float = 1.0
) -> np.ndarray:
    """Probabilities, along the last axis, after temperature, then top-k, then top-p.

    Args:
        scores: Shape (..., K). Floats keep their dtype; integers give float64.
        temperature: At least 0, as in :func:`~softmax_utils.softmax`.
        top_k: Keep the k highest scores; in a tie, the earlier class. By default all are kept.
        top_p: Keep the fewest classes whose probabilities reach p. Above 0, and at most 1.

    Returns:
        Probabilities with the shape and float dtype of the scores. Each row sums to 1, and the
        classes that were dropped have 0.

    Examples:
        >>> filtered(np.log([0.5, 0.3, 0.2]), top_p=0.7).round(3)
        array([0.625, 0.375, 0.   ])
    """
    F = np.atleast_1d(as_scores(scores))
    if not as_setting(top_p, "top_p", high=1):
        raise ValueError("top_p must be above 0")
    order = np.argsort(-F, axis=-1, kind="stable")
    rank = np.argsort(order, axis=-1)
    keep = rank < (F.shape[-1] if top_k is None else as_count(top_k, "top_k"))
    if top_p < 1:  # in float64, since a long running total stalls in a narrower type
        P = softmax(F.astype(np.float64), temperature=temperature, where=keep)
        totals = np.take_along_axis(P, order, axis=-1).cumsum(axis=-1)
        keep &= rank <= np.sum(totals < top_p - 1e-12, axis=-1, keepdims=True)
    keep |= np.isnan(F).any(axis=-1, keepdims=True)  # a NaN has no rank, so it spoils its row
    return softmax(F, temperature=temperature, where=keep)
