"""From scores to probabilities: softmax, log-softmax and log-sum-exp."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .blocks import Axis, RowError, map_rows
from .inputs import as_masked_scores, as_setting


def softmax(
    x: ArrayLike, axis: Axis = -1, *, temperature: float = 1.0, where: ArrayLike | None = None
) -> np.ndarray:
    r"""Turn scores into probabilities.

    .. math:: p_k = \frac{e^{x_k / T}}{\sum_j e^{x_j / T}}

    It is lesson 02's recipe, for any axis and type:

    >>> F = np.array([[1000.0, 999.0], [1.0, 0.0]])
    >>> terms = np.exp(F - F.max(axis=1, keepdims=True))
    >>> np.allclose(softmax(F), terms / terms.sum(axis=1, keepdims=True))
    True

    Args:
        x: Scores of any shape. Floats keep their dtype; integers give float64. Scores of
            ``+inf`` share all the probability, and a NaN makes its own row NaN.
        axis: The axis that runs over the classes; a tuple for several, or None for all.
        temperature: T, at least 0. At 0 the largest scores share all the probability.
        where: Booleans, or 0s and 1s, that broadcast to ``x``. False entries get probability 0.
            By default every entry counts.

    Returns:
        Probabilities with the shape and float dtype of ``x``, summing to 1 along ``axis``.

    Raises:
        ValueError: If all of a row is ``-inf`` or masked.

    Examples:
        >>> softmax([1000, 1000, 5000], where=[True, True, False])
        array([0.5, 0.5, 0. ])
    """
    T = as_setting(temperature, "temperature", np.inf)
    F, keep = as_masked_scores(x, where)
    P = map_rows(lambda rows: softmax_of_rows(rows, T), F, axis)
    return P if keep is None else np.where(keep, P, 0)  # even beside a NaN


def softmax_of_rows(F: np.ndarray, T: float) -> np.ndarray:
    shifted = shift(F, T)
    terms = np.exp(shifted, out=shifted)
    terms /= terms.sum(axis=1, keepdims=True)
    return terms


def log_softmax(
    x: ArrayLike, axis: Axis = -1, *, temperature: float = 1.0, where: ArrayLike | None = None
) -> np.ndarray:
    r"""The logarithm of :func:`softmax`, accurate where a probability rounds to 0 or to 1.

    .. math:: \log p_k = x_k / T - \log \sum_j e^{x_j / T}

    It is lesson 02's recipe, with ``log1p`` in place of ``log``:

    >>> f = np.array([1000.0, 999.0])
    >>> shifted = f - f.max()
    >>> np.allclose(log_softmax(f), shifted - np.log(np.exp(shifted).sum()))
    True

    Args:
        x: Scores of any shape. Floats keep their dtype; integers give float64.
        axis: The axis that runs over the classes; a tuple for several, or None for all.
        temperature: T, at least 0. At 0 the largest scores share all the probability.
        where: Booleans, or 0s and 1s, that broadcast to ``x``. False entries give ``-inf``.
            By default every entry counts.

    Returns:
        Log-probabilities, at most 0, with the shape and float dtype of ``x``.

    Raises:
        ValueError: If all of a row is ``-inf`` or masked.

    Examples:
        >>> print(f"{log_softmax([40.0, 0.0])[0]:.6e}")
        -4.248354e-18
    """
    T = as_setting(temperature, "temperature", np.inf)

    def of_rows(F: np.ndarray) -> np.ndarray:
        shifted = shift(F, T)
        shifted -= np.log1p(sum_of_others(shifted))
        return shifted

    F, keep = as_masked_scores(x, where)
    log_P = map_rows(of_rows, F, axis)
    return log_P if keep is None else np.where(keep, log_P, -np.inf)


def logsumexp(
    x: ArrayLike, axis: Axis = -1, *, where: ArrayLike | None = None, keepdims: bool = False
) -> np.ndarray:
    r"""The logarithm of softmax's denominator, without overflow.

    .. math:: \operatorname{LSE}(x) = \log \sum_j e^{x_j}

    Args:
        x: Scores of any shape. Floats keep their dtype; integers give float64.
        axis: The axis to sum over; a tuple for several, or None for all.
        where: Booleans, or 0s and 1s, that broadcast to ``x``. False entries are left out.
            By default every entry counts.
        keepdims: Keep the summed axes, with length 1.

    Returns:
        One value for each row, in the float dtype of ``x``. The shape is that of ``x`` without the
        summed axes, unless ``keepdims`` is set. A row with nothing to sum gives ``-inf``.

    Examples:
        >>> logsumexp([[1000, 1000], [999, 0]]).round(4)
        array([1000.6931,  999.    ])
    """

    def of_rows(F: np.ndarray) -> np.ndarray:
        top = F.max(axis=1, keepdims=True, initial=-np.inf)
        return np.where(np.isinf(top), top, top + np.log1p(sum_of_others(F - top)))

    result = map_rows(of_rows, as_masked_scores(x, where)[0], axis)
    return (
        result if keepdims else result.squeeze(tuple(axis) if isinstance(axis, Iterable) else axis)
    )[()]


def shift(F: np.ndarray, T: float = 1.0) -> np.ndarray:
    """(F - each row's maximum) / T. No entry is above 0, so exp cannot overflow."""
    top = F.max(axis=1, keepdims=True, initial=-np.inf)
    shifted = F - top
    if np.count_nonzero(np.isinf(top)):
        if (empty := top == -np.inf).any():
            reason = "it is empty, or each of its scores is -inf or masked"
            raise RowError(empty.argmax(), f"has no probabilities: {reason}")
        shifted[top == F] = 0  # inf - inf is NaN, but the maximum lies 0 below itself
    if T in (0, np.inf):  # in both limits, 0 and -inf stay as they are
        shifted[(shifted < 0) & (shifted > -np.inf)] /= T
    elif T != 1:
        shifted /= np.float64(T)  # float32 would round a tiny temperature to 0
    return shifted


def sum_of_others(shifted: np.ndarray) -> np.ndarray:
    """Each row's sum of exp(shifted), without the maximum's 1, which would round the rest away."""
    terms = np.exp(shifted)
    if shifted.shape[1] <= 64:  # argmax is slow on short rows, so take out every 1 ...
        is_top = shifted == 0
        terms -= is_top
        rest = terms.sum(axis=1, keepdims=True)
        # ... and put back those of any ties. Without ties there is one for each row but NaN rows.
        if np.count_nonzero(is_top) > np.count_nonzero(~np.isnan(rest)):
            rest += is_top.sum(axis=1, keepdims=True) - 1
        return rest
    terms[np.arange(len(terms)), shifted.argmax(axis=1)] = 0
    rest = terms.sum(axis=1, keepdims=True)
    # Terms near underflow have few digits, so such rows are summed again, scaled up by e^32.
    if np.count_nonzero(faint := rest[:, 0] < shifted.shape[1] * np.finfo(rest.dtype).tiny):
        rest[faint, 0] = (np.exp(shifted[faint] + 32) * (shifted[faint] < 0)).sum(1) / np.exp(32)
    return rest
