"""From scores to losses: cross-entropy, its binary form, and the multiclass hinge."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .blocks import RowError, map_blocks
from .inputs import IGNORED, as_batch, as_binary_batch, as_class_weights, as_rows, as_setting
from .probabilities import shift, sum_of_others

Reduction = Literal["mean", "sum", "none"]


def cross_entropy(
    scores: ArrayLike,
    targets: ArrayLike,
    *,
    weight: ArrayLike | None = None,
    ignore_index: int | None = None,
    label_smoothing: float = 0.0,
    reduction: Reduction = "mean",
) -> np.ndarray:
    r"""The softmax loss, computed from scores.

    .. math:: L = -\sum_k w_k q_k \log p_k, \qquad p = \operatorname{softmax}(f)

    Without options, it is the mean of lesson 03's log-sum-exp less the true score:

    >>> F, y = np.array([[2.0, 1.0], [0.0, 5.0]]), [0, 0]
    >>> losses = np.log(np.exp(F).sum(axis=1)) - F[[0, 1], y]
    >>> np.allclose(cross_entropy(F, y), losses.mean())
    True

    For a label y, the target q is 1 at y and 0 elsewhere, so :math:`L = -w_y \log p_y`. The values
    are PyTorch's, but the classes are always on the last axis.

    Args:
        scores: f, shape (..., K): one example, a batch, or (batch, time, K). Not probabilities.
        targets: Labels from 0 to K - 1, shape (...); or probabilities q, shape (..., K).
        weight: w, one for each class, none negative. By default they are all 1.
        ignore_index: A label that marks padding. Its rows add nothing, whatever their scores.
            By default no label is ignored. It cannot be used with probabilities as targets.
        label_smoothing: The share of the target, from 0 to 1, to spread evenly over all classes.
        reduction: ``"none"`` for each row's loss, ``"sum"``, or ``"mean"``. With labels, the mean
            divides by the total of their weights; with probabilities, by the number of rows.

    Returns:
        One number, or with ``"none"`` an array of shape (...). Float scores keep their dtype;
        integers give float64.

    Examples:
        >>> cross_entropy([[0, 800]], [[0.5, 0.5]], reduction="none")
        array([400.])
        >>> cross_entropy([[[0, 800], [5, 5]]], [[0, -100]], ignore_index=-100, reduction="none")
        array([[800.,   0.]])
    """
    F, targets, shape = as_rows(scores, targets, ignore_index)
    smoothing = as_setting(label_smoothing, "label_smoothing", high=1)
    w = None if weight is None else as_class_weights(weight, F.shape[1], "weight")

    def of_rows(F: np.ndarray, targets: np.ndarray) -> np.ndarray:
        shifted = shift(F)
        log_total = np.log1p(sum_of_others(shifted))
        if targets.ndim == 1 and not smoothing:
            losses = log_total[:, 0] - shifted[np.arange(len(F)), targets]
            return losses if w is None else weighted(w[targets], losses)
        Q = target_rows(targets, F, smoothing)
        return weighted(Q if w is None else w * Q, log_total - shifted).sum(axis=1)

    count: float = len(F)
    if targets.ndim == 1 and (w is not None or ignore_index is not None):
        labels = targets if ignore_index is None else targets[targets != IGNORED]
        count = len(labels) if w is None else w[labels].sum()
    function = of_rows if ignore_index is None else partial(_skipping_ignored, of_rows)
    return _over_batch(function, F, targets, reduction, count, shape)


def binary_cross_entropy(
    scores: ArrayLike, targets: ArrayLike, *, reduction: Reduction = "mean"
) -> np.ndarray:
    r"""The loss of one yes-or-no question for each entry, computed from scores.

    .. math:: L = -q_1 \log \sigma(z) - (1 - q_1) \log (1 - \sigma(z))

    It is lesson 09's formula, arranged to keep the digits of a tiny loss:

    >>> z, q1 = np.array([-800, 2]), np.array([1, 0.5])
    >>> np.allclose(binary_cross_entropy(z, q1), np.mean(np.logaddexp(0, z) - q1 * z))
    True

    Args:
        scores: z, of any shape. Not probabilities.
        targets: The share q_1 of "yes", from 0 to 1, of the same shape.
        reduction: ``"mean"`` or ``"sum"`` over all the entries, or ``"none"`` for each one's loss.

    Returns:
        One number, or with ``"none"`` an array shaped like the scores. Float scores keep their
        dtype; integers give float64.

    Examples:
        >>> binary_cross_entropy([-800, 0, 40], [1, 1, 1], reduction="none")
        array([8.00000000e+02, 6.93147181e-01, 4.24835426e-18])
    """
    z, t = as_binary_batch(scores, targets)

    def of_entries(z: np.ndarray, t: np.ndarray) -> np.ndarray:
        size = abs(z[:, 0])
        against = abs(t - (z[:, 0] > 0))  # the share of the target that z leans away from
        losses = weighted(against, size)
        losses += np.log1p(np.exp(np.negative(size, out=size), out=size), out=size)
        return losses

    return _over_batch(of_entries, z.reshape(-1, 1), t.ravel(), reduction, z.size, z.shape)


def hinge(
    scores: ArrayLike, labels: ArrayLike, *, margin: float = 1.0, reduction: Reduction = "mean"
) -> np.ndarray:
    r"""The multiclass SVM loss: how far each wrong class reaches into the margin.

    .. math:: L = \sum_{k \ne y} \max(0,\ f_k - f_y + \Delta)

    It is lesson 05's sum of violations:

    >>> f, y = [1, 2, 0.5], 0
    >>> np.allclose(hinge([f], [y]), sum(max(0, f[k] - f[y] + 1) for k in range(3) if k != y))
    True

    Args:
        scores: f, shape (N, K).
        labels: y, from 0 to K - 1, shape (N,).
        margin: :math:`\Delta`, the lead that the true class should have.
        reduction: ``"mean"`` or ``"sum"`` over the rows, or ``"none"`` for each row's loss.

    Returns:
        One number, or with ``"none"`` an array of shape (N,). Float scores keep their dtype;
        integers give float64.
    """
    F, y = as_batch(scores, labels)
    margin = as_setting(margin, "margin")
    return _over_batch(
        lambda F, y: violations(F, y, margin).sum(axis=1), F, y, reduction, len(y), y.shape
    )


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


def weighted(shares: np.ndarray, losses: np.ndarray) -> np.ndarray:
    """Their product, in which a share of 0 cancels even an infinite loss: 0 log 0 is 0."""
    product = shares * losses
    if np.isinf(losses).any():
        product[(shares == 0) & np.isinf(losses)] = 0
    return product


def _skipping_ignored(
    of_rows: Callable[..., np.ndarray], F: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    kept, losses = np.flatnonzero(labels != IGNORED), np.zeros(len(F), F.dtype)
    try:
        # take keeps the block's order in memory, where indexing would undo the driver's choice.
        rows = F.T.take(kept, axis=1).T if F.flags.f_contiguous else F[kept]
        losses[kept] = of_rows(rows, labels[kept])
    except RowError as error:
        raise RowError(kept[error.args[0]], error.args[1]) from None
    return losses


@np.errstate(all="ignore")
def _over_batch(
    of_rows: Callable[..., np.ndarray],
    F: np.ndarray,
    targets: np.ndarray,
    reduction: Reduction,
    count: float,
    shape: tuple[int, ...],
) -> np.ndarray:
    """Each row's loss in `shape`, their sum, or their sum over `count`."""
    losses = map_blocks(of_rows, F.astype(np.promote_types(F.dtype, "f4"), copy=False), targets)
    if reduction == "mean":
        if not len(losses):
            raise ValueError("the batch is empty, so it has no mean loss")
        if not count:
            raise ValueError(
                "every label is ignored as padding or has a weight of 0, so there is no mean loss. "
                "Skip this batch, or use reduction='sum'"
            )
        total, divisor = losses.sum(), np.float64(count)
        losses = total / divisor if total < np.inf else (losses / divisor).sum()  # it overflowed
    elif reduction == "sum":
        losses = losses.sum()
    elif reduction == "none":
        losses = losses.reshape(shape)[()]
    else:
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', but is {reduction!r}")
    return losses.astype(F.dtype, copy=False)
