"""Choose a class at random from scores, as a language model chooses its next token."""

import numpy as np
from numpy.typing import ArrayLike

from .maths.blocks import map_rows
from .maths.inputs import as_count, as_scores, as_setting
from .maths.probabilities import softmax, softmax_of_rows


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
    F, T = np.atleast_1d(as_scores(scores)), as_setting(temperature, "temperature", np.inf)
    if not as_setting(top_p, "top_p", high=1):
        raise ValueError("top_p must be above 0")
    K = F.shape[-1]
    k = K if top_k is None else min(K, as_count(top_k, "top_k"))
    if k == K and top_p == 1:
        return softmax(F, temperature=T)

    def of_rows(F: np.ndarray) -> np.ndarray:
        # Sorting the values alone is far quicker than ranking the classes.
        falling = np.sort(np.partition(F, K - k)[:, K - k :] if k < K else F)[:, ::-1]
        count = np.full((len(F), 1), k)
        if top_p < 1:  # in float64, since a long running total stalls in a narrower type
            totals = softmax_of_rows(falling.astype(np.float64), T).cumsum(axis=1)
            count = 1 + np.sum(totals[:, :-1] < top_p - 1e-12, axis=1, keepdims=True)
        keep = _highest(F, count, np.take_along_axis(falling, count - 1, axis=1))
        keep |= np.isnan(falling[:, :1])  # a NaN has no rank, so it spoils its whole row
        return _softmax_of_few(F, keep, T)

    return map_rows(of_rows, F, -1)


def _highest(F: np.ndarray, count: np.ndarray, lowest_kept: np.ndarray) -> np.ndarray:
    """A mask of each row's `count` highest scores. In a tie for the last place, the first win."""
    keep = lowest_kept <= F
    for row in np.flatnonzero((spare := np.count_nonzero(keep, axis=1) - count[:, 0]) > 0):
        keep[row, np.flatnonzero(F[row] == lowest_kept[row])[-spare[row] :]] = False
    return keep


def _softmax_of_few(F: np.ndarray, keep: np.ndarray, T: float) -> np.ndarray:
    """Softmax where `keep`. Those scores are first packed to the left, to spare exp the rest."""
    counts = np.count_nonzero(keep, axis=1)
    slots = np.arange(counts.max(initial=0)) < counts[:, None]
    packed, P = np.full(slots.shape, -np.inf, F.dtype), np.zeros_like(F)
    packed[slots] = F[keep]
    P[keep] = softmax_of_rows(packed, T)[slots]
    return P
