"""The right result of each task, under the task's name.

These take another route than the notebooks' solutions, such as loops and measured slopes, so
running a source notebook checks each against the other.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy import ndarray as Array

from ...maths.gradients import softmax_loss, svm_loss
from ...maths.losses import cross_entropy
from ...maths.probabilities import log_softmax, softmax


def segment_softmax(scores: Array, owners: Array) -> Array:
    return np.array(
        [
            softmax(np.append(f, np.delete(scores, i)[np.delete(owners, i) == owners[i]]))[0]
            for i, f in enumerate(scores)
        ]
    )


def complement_loss(scores: Array, labels: Array) -> float:
    # The ruled-out class against all the others is a problem of two classes.
    pairs = [
        [np.logaddexp.reduce(np.delete(f, y)), f[y]] for f, y in zip(scores, labels, strict=True)
    ]
    return float(cross_entropy(pairs, [0] * len(pairs)))


def ranking_loss(scores: Array, order: Array) -> float:
    return sum(
        -log_softmax(f[ranked[place:]])[0]
        for f, ranked in zip(scores, order, strict=True)
        for place in range(len(f))
    ) / len(scores)


def focal_loss(scores: Array, labels: Array, gamma: float) -> float:
    return sum(
        -(np.delete(softmax(f), y).sum() ** gamma) * log_softmax(f)[y]
        for f, y in zip(scores, labels, strict=True)
    ) / len(labels)


def group_log_probabilities(scores: Array, groups: Array) -> Array:
    result = np.full((len(scores), groups.max() + 1), -np.inf)
    for group, column in zip(groups, log_softmax(scores).T, strict=True):
        result[:, group] = np.logaddexp(result[:, group], column)
    return result


def costly_loss(W: Array, X: Array, y: Array, reg: float, costs: Array) -> tuple[Any, ...]:
    return _objective(lambda f, label: _lse(f + costs[label]) - f[label], W, X, y, reg)


def capped_hinge_loss(W: Array, X: Array, y: Array, reg: float, cap: float) -> tuple[Any, ...]:
    def L(f: Array, label: int) -> Any:
        return sum(miss if miss.real < cap else cap for miss in _misses(f, label, 1))

    return _objective(L, W, X, y, reg)


def squared_hinge_loss(W: Array, X: Array, y: Array, reg: float, margin: float) -> tuple[Any, ...]:
    return _objective(lambda f, label: sum(m**2 for m in _misses(f, label, margin)), W, X, y, reg)


def z_loss(W: Array, b: Array, X: Array, y: Array, alpha: float) -> tuple[Any, ...]:
    def L(f: Array, label: int) -> Any:
        return _lse(f) - f[label] + alpha * _lse(f) ** 2

    J, both = _objective(L, np.vstack([W, b]), np.column_stack([X, np.ones(len(X))]), y, 0)
    return J, both[:-1], both[-1]


def temperature_slope(scores: Array, labels: Array, T: float) -> Array:
    def J(T: Array) -> Any:
        return np.mean([_lse(f) - f[y] for f, y in zip(scores / T, labels, strict=True)])

    return _slopes(J, np.array(float(T)))


def clipped_descent(
    W: Array, X: Array, y: Array, batches: Sequence[Array], step_size: float, limit: float
) -> tuple[Array, Array]:
    path = [W]
    for rows in batches:
        dW = softmax_loss(path[-1], X[rows], y[rows], 0)[1]
        path.append(path[-1] - step_size * dW / max(1, math.hypot(*dW.flat) / limit))
    return path[-1], np.mean(path[1:], axis=0)


def best_epoch(losses: Sequence[float], patience: int) -> int:
    for epoch in range(len(losses)):
        best = int(np.argmin(losses[: epoch + 1]))
        if epoch - best == patience:
            break
    return best


def select(candidates: Sequence[Array], X: Array, y: Array) -> int:
    losses = [
        float(cross_entropy(X @ W, y)) if np.isfinite(W).all() else math.inf for W in candidates
    ]
    return losses.index(min(losses))


def macro_f1(labels: Array, predicted: Array) -> float:
    f1 = []
    for k in {*labels, *predicted}:
        hits = np.sum((labels == k) & (predicted == k))
        # The harmonic mean of precision and recall.
        f1.append(2 / (np.sum(predicted == k) / hits + np.sum(labels == k) / hits) if hits else 0)
    return float(np.mean(f1))


def _objective(
    L: Callable[[Array, int], Any], W: Array, X: Array, y: Array, reg: float
) -> tuple[Any, ...]:
    def J(W: Array) -> Any:
        return np.mean([L(f, label) for f, label in zip(X @ W, y, strict=True)]) + reg * np.sum(
            W**2
        )

    return J(W), _slopes(J, W)


def _slopes(function: Callable[[Array], Any], point: Array, step: float = 1e-30) -> Array:
    """The complex-step derivative. It subtracts nothing, so it keeps all its digits."""
    slopes = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        nudge = np.zeros(point.shape, complex)
        nudge[index] = 1j * step
        slopes[index] = np.imag(function(point + nudge)) / step
    return slopes


def _lse(f: Array) -> Any:
    """Log-sum-exp for complex scores."""
    return f.real.max() + np.log(np.exp(f - f.real.max()).sum())


def _misses(f: Array, label: int, margin: float) -> list[Any]:
    return [miss for miss in np.delete(f, label) - f[label] + margin if miss.real > 0]


# Gradebooks from version 0.1.0 hold tests of the tasks below, and of the package's own functions.
RETIRED = softmax, cross_entropy, softmax_loss, svm_loss


def weighted_cross_entropy(scores: Array, labels: Array, weights: Array) -> float:
    kept = [(f, y) for f, y in zip(scores, labels, strict=True) if y != -1]
    total = sum(weights[y] for _, y in kept)
    return sum(-weights[y] * log_softmax(f)[y] for f, y in kept) / total if total else 0.0


def descend(
    W: Array,
    X: Array,
    y: Array,
    batches: Sequence[Array],
    step_size: float,
    reg: float,
    momentum: float,
) -> Array:
    gradients: list[Array] = []
    for rows in batches:
        gradients.insert(0, softmax_loss(W, X[rows], y[rows], reg)[1])
        W = W - step_size * sum(momentum**age * dW for age, dW in enumerate(gradients))
    return W
