"""From scores to losses: cross-entropy and the multiclass hinge."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._core import map_blocks
from ._inputs import as_batch, as_setting
from .probabilities import shift, sum_of_others

Reduction = Literal["mean", "sum", "none"]


def cross_entropy(
    scores: ArrayLike,
    targets: ArrayLike,
    *,
    label_smoothing: float = 0.0,
    reduction: Reduction = "mean",
) -> np.ndarray:
    r"""The softmax loss, computed from scores.

    .. math:: L = -\sum_k q_k \log p_k, \qquad p = \operatorname{softmax}(f)

    For a label y, the target q is 1 at y and 0 elsewhere, so :math:`L = -\log p_y`.

    Args:
        scores: f, shape (N, K). Pass raw scores, not probabilities.
        targets: Labels from 0 to K - 1, shape (N,); or probabilities q, shape (N, K).
        label_smoothing: The share of the target, from 0 to 1, to spread evenly over all classes.
        reduction: ``"mean"`` or ``"sum"`` over the rows, or ``"none"`` for each row's loss.

    Examples:
        >>> print(cross_entropy([[1000, 999], [1, 0]], [0, 0]).round(6))
        0.313262
        >>> cross_entropy([[0, 800]], [[0.5, 0.5]], reduction="none")
        array([400.])
    """
    F, targets = as_batch(scores, targets, soft=True)
    smoothing = as_setting(label_smoothing, "label_smoothing", high=1)

    def of_rows(F: np.ndarray, targets: np.ndarray) -> np.ndarray:
        shifted = shift(F)
        log_total = np.log1p(sum_of_others(shifted))
        if targets.ndim == 1 and not smoothing:
            return log_total[:, 0] - shifted[np.arange(len(F)), targets]
        Q = target_rows(targets, F, smoothing)
        return np.where(Q > 0, Q * (log_total - shifted), 0).sum(axis=1)  # 0 log 0 is 0

    return _over_batch(of_rows, F, targets, reduction)


def hinge(
    scores: ArrayLike, labels: ArrayLike, *, margin: float = 1.0, reduction: Reduction = "mean"
) -> np.ndarray:
    r"""The multiclass SVM loss: how far each wrong class reaches into the margin.

    .. math:: L = \sum_{k \ne y} \max(0,\ f_k - f_y + \Delta)

    Args:
        scores: f, shape (N, K).
        labels: y, from 0 to K - 1, shape (N,).
        margin: :math:`\Delta`, the lead that the true class should have.
        reduction: ``"mean"`` or ``"sum"`` over the rows, or ``"none"`` for each row's loss.

    Examples:
        >>> hinge([[5, 0, 0], [1, 2, 0.5]], [0, 0], reduction="none")
        array([0. , 2.5])
    """
    F, y = as_batch(scores, labels)
    margin = as_setting(margin, "margin")
    return _over_batch(lambda F, y: violations(F, y, margin).sum(axis=1), F, y, reduction)


def violations(F: np.ndarray, y: np.ndarray, margin: float = 1.0) -> np.ndarray:
    """The terms of the hinge, (N, K), with 0 for each true class."""
    rows = np.arange(len(F))
    violation = np.maximum(0, F - F[rows, y][:, None] + margin)
    violation[rows, y] = 0
    return violation


def target_rows(targets: np.ndarray, F: np.ndarray, smoothing: float = 0.0) -> np.ndarray:
    """Labels as one-hot rows like those of F, or probabilities as they are; then smoothed."""
    Q = np.zeros_like(F)
    if targets.ndim == 1:
        Q[np.arange(len(F)), targets] = 1
    else:
        Q += targets
    return (1 - smoothing) * Q + smoothing / F.shape[1] if smoothing else Q


@np.errstate(all="ignore")
def _over_batch(
    of_rows: Callable[..., np.ndarray], F: np.ndarray, targets: np.ndarray, reduction: Reduction
) -> np.ndarray:
    losses = map_blocks(of_rows, F.astype(np.promote_types(F.dtype, "f4"), copy=False), targets)
    if reduction == "mean":
        if not len(losses):
            raise ValueError("the batch is empty, so it has no mean loss")
        losses = (losses / np.float64(len(losses))).sum()  # summing first could overflow
    elif reduction == "sum":
        losses = losses.sum()
    elif reduction != "none":
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', but is {reduction!r}")
    return losses.astype(F.dtype, copy=False)
