"""Explorers for lesson 04: slopes, and following them."""

import numpy as np

from ..datasets import clouds
from ..gradients import softmax_loss
from ..gradients.scores import cross_entropy_gradient
from ..losses import cross_entropy
from ..plots import lesson04 as plots
from ..probabilities import softmax
from .base import Explorer
from .controls import ladder, menu, score_sliders


def jacobian() -> Explorer:
    """The Jacobian of softmax, and the gradient of the loss."""

    def compute(f0: float, f1: float, f2: float, label: int) -> tuple[np.ndarray, ...]:
        F = np.array([[f0, f1, f2]])
        p = softmax(F[0])
        return p, np.diag(p) - np.outer(p, p), cross_entropy_gradient(F, np.array([label]))[0]

    return Explorer(
        plots.jacobian, compute, **score_sliders(1, 2, 3), label=menu("True class", [0, 1, 2])
    )


def gradient_descent() -> Explorer:
    """Thirty steps for two classes. Class 1's weights stay at 0, which leaves two to draw."""
    X, y = clouds(spread=1.3)
    X, y, reg = X[y < 2] * [3, 1], y[y < 2], 0.05
    grid = np.linspace(-3, 3, 81)
    points = np.stack(np.meshgrid(grid, grid), axis=-1).reshape(-1, 2)
    scores = np.outer(points @ X.T, [1, 0])
    losses = cross_entropy(scores, np.tile(y, len(points)), reduction="none").reshape(
        len(points), -1
    )
    surface = (losses.mean(axis=1) + reg * (points**2).sum(axis=1)).reshape(len(grid), -1)

    def compute(step_size: float) -> tuple[np.ndarray, ...]:
        W, path, values = np.array([[2.0, 0], [-2, 0]]), [], []
        for _ in range(31):
            value, dW = softmax_loss(W, X, y, reg)
            path.append(W[:, 0].copy())
            values.append(value)
            W[:, 0] -= step_size * dW[:, 0]
        return np.array(path), np.array(values)

    sizes = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3]
    return Explorer(
        plots.descent, compute, grid, surface, step_size=ladder("Step size", 0.3, sizes)
    )
