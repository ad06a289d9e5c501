"""The gradient G of each loss with respect to the scores, and dW for a linear classifier."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import (
    as_class_columns,
    as_labels,
    as_matrix,
    as_scores,
    as_setting,
    check_same_index,
    check_same_order,
)
from .losses import target_rows, violations
from .probabilities import log_softmax, softmax

LossAndGradient = tuple[float, np.ndarray]


@np.errstate(all="ignore")
def softmax_loss(W: ArrayLike, X: ArrayLike, y: ArrayLike, reg: float = 0.0) -> LossAndGradient:
    r"""The regularized cross-entropy of the scores ``X @ W``, and its gradient.

    .. math:: J = \frac1N \sum_i -\log P_{i y_i} + \lambda \sum W^2, \qquad
        \frac{\partial J}{\partial W} = \frac1N X^\top (P - Y) + 2 \lambda W

    P holds the softmax of each row of scores, and Y the one-hot labels.

    Args:
        W: Weights, shape (D, K).
        X: Examples, shape (N, D).
        y: Labels from 0 to K - 1, shape (N,).
        reg: :math:`\lambda`, the strength of the L2 penalty.

    Returns:
        ``(J, dW)``. J is a Python float. Its gradient dW has shape (D, K), and the dtype of
        ``X @ W``, where an integer ``W`` counts as float64.

    Examples:
        >>> loss, dW = softmax_loss([[0.0, 0.0]], [[2.0]], [0])
        >>> round(loss, 4), dW
        (0.6931, array([[-1.,  1.]]))
    """
    W, X, y, dtype = _checked(W, X, y)
    log_P = log_softmax(X @ W)
    G = summing_to_zero(np.exp(log_P), y)  # P - Y, with the digits that P - 1 would round away
    return _with_penalty(-log_P[np.arange(len(X)), y], X.T @ G / len(X), W, reg, dtype)


@np.errstate(all="ignore")
def svm_loss(W: ArrayLike, X: ArrayLike, y: ArrayLike, reg: float = 0.0) -> LossAndGradient:
    r"""The regularized hinge loss of the scores ``F = X @ W``, and a subgradient.

    .. math:: J = \frac1N \sum_i \sum_{k \ne y_i} \max(0,\ F_{ik} - F_{i y_i} + 1)
        + \lambda \sum W^2

    A kink's slope is taken as 0.

    Args:
        W: Weights, shape (D, K).
        X: Examples, shape (N, D).
        y: Labels from 0 to K - 1, shape (N,).
        reg: :math:`\lambda`, the strength of the L2 penalty.

    Returns:
        ``(J, dW)``. J is a Python float. Its subgradient dW has shape (D, K), and the dtype of
        ``X @ W``, where an integer ``W`` counts as float64.

    Examples:
        >>> svm_loss([[0.0, 0.0]], [[2.0]], [0])
        (1.0, array([[-2.,  2.]]))
    """
    W, X, y, dtype = _checked(W, X, y)
    violation = violations(X @ W, y)
    G = summing_to_zero(violation > 0, y)
    return _with_penalty(violation.sum(axis=1), X.T @ G / len(X), W, reg, dtype)


def cross_entropy_gradient(F: np.ndarray, y: np.ndarray, smoothing: float = 0.0) -> np.ndarray:
    return softmax(F) - target_rows(y, F, smoothing)


def hinge_gradient(F: np.ndarray, y: np.ndarray) -> np.ndarray:
    return summing_to_zero(violations(F, y) > 0, y)


def summing_to_zero(pushes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Give each true class minus the sum of the others: a row of either gradient sums to 0."""
    G, true = pushes.astype(np.promote_types(pushes.dtype, "f4")), (np.arange(len(y)), y)
    G[true] = 0
    G[true] -= np.einsum("nk->n", G)
    return G


def _with_penalty(
    losses: np.ndarray, dW: np.ndarray, W: np.ndarray, reg: float, dtype: np.dtype
) -> LossAndGradient:
    J = losses.mean(dtype=float)
    if reg := as_setting(reg, "reg"):
        J, dW = J + reg * np.square(W, dtype=float).sum(), dW + 2 * reg * W
    return float(J), dW.astype(dtype, copy=False)


def _checked(W: Any, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.dtype]:
    """W and X as floats of 32 bits or more, the labels, and the dtype for the gradient."""
    check_same_order(X, y)
    if hasattr(X, "axes") and hasattr(W, "axes"):
        check_same_index(X.axes[-1], W.axes[0], "features")
    W, X = as_scores(as_class_columns(W, "W", "(D, K)")), as_matrix(X, "X", "(N, D)")
    if X.shape[1] != len(W):
        raise ValueError(f"X (N, D) and W (D, K) must agree on D, but are {X.shape} and {W.shape}")
    if not len(X):
        raise ValueError("the batch is empty, so it has no mean loss")
    dtype = np.result_type(W, X)
    W, X = (array.astype(np.promote_types(dtype, "f4"), copy=False) for array in (W, X))
    return W, X, as_labels(y, len(X), W.shape[1]), dtype
