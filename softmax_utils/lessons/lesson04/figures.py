from collections.abc import Mapping

import numpy as np

from ...drawing.marks import colours as c
from ...drawing.pictures import style as s
from ...drawing.pictures.picture import Picture


def weight_gradient(X: np.ndarray, slopes: np.ndarray) -> Picture:
    """The product that turns the gradient of the scores into that of the weights.

    Args:
        X: Examples, (N, D).
        slopes: The gradient of the scores, ``(P - Y) / N``, (N, K).
    """
    alt = "X transposed, D by N, times the score gradients, N by K, gives a D by K matrix."
    X, slopes = np.asarray(X), np.asarray(slopes)
    N, K = slopes.shape
    picture, axes = s.panels(alt, 3, 2.8, width_ratios=[N, K, K])
    s.matrix(axes[0], X.T, r"$X^\top$", "$N$ examples", "$D$ features", "{:g}")
    s.matrix(axes[1], slopes, "times $(P - Y) / N$", "$K$ classes", "$N$ examples")
    s.matrix(axes[2], X.T @ slopes, "gives dW", "$K$ classes", "$D$ features")
    return picture


def difference_errors(steps: np.ndarray, errors: Mapping[str, np.ndarray]) -> Picture:
    """The error of numerical derivatives against their step.

    Args:
        steps: The steps h, (N,), above 0.
        errors: The relative error at each step, (N,), by the method's name.
    """
    alt = "V-shaped error curves: rounding spoils small steps and curvature spoils large ones."
    picture, ax = s.panels(alt, height=3.1)
    s.curves(ax, steps, errors, [c.SOFTMAX, c.GREY, c.BROKEN])
    s.label(ax, x="step $h$", y="relative error", xscale="log", yscale="log")
    s.legend(picture)
    return picture


def learning_speed(
    leads: np.ndarray, slopes: Mapping[str, np.ndarray], probabilities: Mapping[str, np.ndarray]
) -> Picture:
    """Each loss's pull on the true score, and the true class's probability during descent.

    Args:
        leads: The leads of the true class, (N,).
        slopes: The size of the slope at each lead, (N,), by the loss's name.
        probabilities: The probability at each step, (steps,), by the same names in the same order.
    """
    alt = "Squared error's slope vanishes when the model is badly wrong, so it recovers late."
    picture, (left, right) = s.panels(alt, 2)
    s.curves(left, leads, slopes, [c.SOFTMAX, c.BROKEN])
    s.label(left, x="lead of the true class", y="size of the slope")
    s.curves(
        right,
        np.arange(len(next(iter(probabilities.values())))),
        probabilities,
        [c.SOFTMAX, c.BROKEN],
    )
    s.label(right, x="step of gradient descent", y="probability $p_y$")
    s.legend(picture)
    return picture
