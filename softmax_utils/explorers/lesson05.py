"""Explorers for lesson 05: the hinge beside the log-loss."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..datasets import clouds
from ..gradients.scores import cross_entropy_gradient, hinge_gradient
from ..losses import cross_entropy, hinge
from ..plots import lesson05 as plots
from ..probabilities import softmax
from .base import Explorer
from .controls import ladder, score_sliders, slider

REGS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
HEIGHTS = np.linspace(-4, 4, 9)


def both_losses() -> Explorer:
    """One example of class 0 under the hinge and under the log-loss."""

    def compute(f0: float, f1: float, f2: float, margin: float, scale: float) -> tuple[Any, ...]:
        f = scale * np.array([f0, f1, f2])
        pairs = [[f[0], f[1]], [f[0], f[2]]]  # the hinge is a sum over such duels
        violations = np.array([0, *hinge(pairs, [0, 0], margin=margin, reduction="none")])
        return f, margin, violations, softmax(f), float(cross_entropy([f], [0]))

    margin, scale = slider("Margin", 1, 0, 3, 0.1), slider("Scale all scores", 1, 0, 2, 0.1)
    return Explorer(
        plots.both_losses,
        compute,
        **score_sliders(2, 1.5, -1, reach=2.5),
        margin=margin,
        scale=scale,
    )


def decision_regions() -> Explorer:
    """Both classifiers, as the penalty changes and one point of class 0 moves."""
    X, y = clouds()
    labels = np.append(y, 0)
    tables = np.array([np.vstack([X, [1, height]]) for height in HEIGHTS])
    tables = np.dstack([tables, np.ones(tables.shape[:2])])
    gradients: list[Callable[..., np.ndarray]] = [cross_entropy_gradient, hinge_gradient]
    fits = np.array([_fit_every_setting(gradient, tables, labels) for gradient in gradients])

    def compute(reg: float, height: float) -> tuple[np.ndarray, ...]:
        place = abs(HEIGHTS - height).argmin()
        weights, star = fits[:, REGS.index(reg), place], tables[place, -1:]
        losses = cross_entropy(star @ weights[0], [0]), hinge(star @ weights[1], [0])
        return star[0, :2], weights, np.array(losses)

    reg, height = ladder("Regularization", 0.01, REGS), slider("Height of the star", 3, -4, 4, 1)
    return Explorer(plots.linear_regions, compute, X, y, reg=reg, height=height)


def _fit_every_setting(
    gradient: Callable[..., np.ndarray], tables: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """Weights, (regs, tables, D, K). One descent fits them all, so that a slider only looks up."""
    reg = np.reshape(REGS, (-1, 1, 1, 1))
    W = np.zeros((len(REGS), len(tables), 3, 3))
    velocity, all_labels = np.zeros_like(W), np.tile(labels, len(REGS) * len(tables))
    for rate in np.linspace(1, 0, 500) ** 2:
        slopes = gradient((tables @ W).reshape(-1, 3), all_labels)
        dW = tables.swapaxes(1, 2) @ slopes.reshape(*W.shape[:2], -1, 3) / len(labels) + 2 * reg * W
        velocity = 0.9 * velocity + dW
        W -= rate / (1 + 10 * reg) * velocity
    return W
