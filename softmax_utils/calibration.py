"""Compare a classifier's confidence with how often it is right."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .maths.inputs import IGNORED, as_count, as_numbers, as_rows, check_probabilities


class Reliability(NamedTuple):
    """What :func:`reliability` returns: a named tuple of three float64 arrays.

    Each has one entry for each bin that is not empty, from the least confident to the most.

    Attributes:
        confidence (numpy.ndarray): The mean of the largest probability, over the bin's examples.
        accuracy (numpy.ndarray): The share of the bin's examples whose likeliest class is right.
        share (numpy.ndarray): The share of all examples that fall in the bin. These sum to 1.
    """

    confidence: np.ndarray
    accuracy: np.ndarray
    share: np.ndarray

    @property
    def error(self) -> float:
        """The expected calibration error (ECE), ``share @ abs(accuracy - confidence)``, a float."""
        return float(self.share @ abs(self.accuracy - self.confidence))


def reliability(
    probabilities: ArrayLike, labels: ArrayLike, bins: int = 10, *, ignore_index: int | None = None
) -> Reliability:
    """Sort predictions into equal-width bins by their largest probability.

    Args:
        probabilities: Shape (..., K), such as (N, K) or (batch, time, K). Each row sums to 1.
        labels: The true classes, from 0 to K - 1, shape (...).
        bins: How many bins to cut the range from 0 to 1 into.
        ignore_index: A label that marks padding, whose rows are left out. By default there is none.

    Returns:
        A :class:`Reliability`, which leaves out the empty bins.

    Examples:
        >>> round(reliability([[0.9, 0.1], [0.9, 0.1]], [0, 1]).error, 3)
        0.4
    """
    shape = as_numbers(probabilities, "probabilities").shape
    if not shape or np.shape(labels) not in (shape[:-1], (*shape[:-1], 1)):
        raise ValueError(
            "expected probabilities of shape (..., K) and one class number for each row, but "
            f"their shapes are {shape} and {np.shape(labels)}"
        )
    P, y, _ = as_rows(probabilities, labels, ignore_index)
    check_probabilities(P, "probabilities", skipped=y == IGNORED)
    if not (real := y != IGNORED).any():
        raise ValueError("there must be at least one example that is not padding")
    confidence, correct = P.max(axis=1)[real], (P.argmax(axis=1) == y)[real]
    confidence = confidence.astype(np.promote_types(P.dtype, "f4"))  # float16 would misplace some
    index = np.minimum((confidence * as_count(bins, "bins")).astype(int), bins - 1)
    counts = np.bincount(index)
    used = counts > 0
    means = (np.bincount(index, values)[used] / counts[used] for values in (confidence, correct))
    return Reliability(next(means), next(means), counts[used] / len(correct))
