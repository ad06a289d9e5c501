"""Compare a classifier's confidence with how often it is right."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import as_class_columns, as_count, as_labels, check_probabilities, check_same_order


class Reliability(NamedTuple):
    """One entry for each bin of confidence that is not empty."""

    confidence: np.ndarray  #: the mean of the largest probability
    accuracy: np.ndarray
    share: np.ndarray  #: of all examples

    @property
    def error(self) -> float:
        """The expected calibration error (ECE)."""
        return float(self.share @ abs(self.accuracy - self.confidence))


def reliability(probabilities: ArrayLike, labels: ArrayLike, bins: int = 10) -> Reliability:
    """Sort predictions, (N, K), into equal-width bins by their largest probability.

    Examples:
        >>> round(reliability([[0.9, 0.1], [0.9, 0.1]], [0, 1]).error, 3)
        0.4
    """
    P = as_class_columns(probabilities, "probabilities")
    check_same_order(probabilities, labels)
    check_probabilities(P, "probabilities")
    if not len(P):
        raise ValueError("there must be at least one example")
    confidence, correct = P.max(axis=1), P.argmax(axis=1) == as_labels(labels, *P.shape)
    confidence = confidence.astype(np.promote_types(P.dtype, "f4"))  # float16 would misplace some
    index = np.minimum((confidence * as_count(bins, "bins")).astype(int), bins - 1)
    counts = np.bincount(index)
    used = counts > 0
    means = (np.bincount(index, values)[used] / counts[used] for values in (confidence, correct))
    return Reliability(next(means), next(means), counts[used] / len(P))
