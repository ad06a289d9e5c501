"""Figures for lesson 04: slopes, and following them."""

from collections.abc import Mapping

import numpy as np

from . import style as s
from .picture import Picture, own_style


@own_style
def jacobian(p: np.ndarray, derivatives: np.ndarray, gradient: np.ndarray) -> Picture:
    """Three probabilities, their Jacobian, and the gradient of the loss."""
    alt = "Three probabilities, their three-by-three Jacobian, and the gradient of the loss."
    picture, (left, middle, right) = s.panels(alt, 3, 2.7)
    s.bar_axes(left, s.class_names(3), "Probabilities $p$")
    rows, columns = ([f"${name}_{k}$" for k in range(3)] for name in "pf")
    s.grid_axes(middle, rows, columns, math=True, title=r"Jacobian $\partial p_k / \partial f_j$")
    s.bar_axes(right, s.class_names(3), "Gradient $p - q$", limits=(-1.05, 1.3))

    def draw(p: np.ndarray, derivatives: np.ndarray, gradient: np.ndarray) -> None:
        s.bars(left, p)
        s.cells(middle, derivatives, (-0.3, 0.3), "{:.3f}")
        s.bars(right, gradient)

    return picture.live(draw, p, derivatives, gradient)


@own_style
def weight_gradient(X: np.ndarray, slopes: np.ndarray) -> Picture:
    """The product that turns the gradient of the scores into that of the weights."""
    alt = "X transposed, D by N, times the score gradients, N by K, gives a D by K matrix."
    X, slopes = np.asarray(X), np.asarray(slopes)
    N, K = slopes.shape
    picture, axes = s.panels(alt, 3, 2.8, width_ratios=[N, K, K])
    s.matrix(axes[0], X.T, r"$X^\top$", "$N$ examples", "$D$ features", "{:g}")
    s.matrix(axes[1], slopes, "times $(P - Y) / N$", "$K$ classes", "$N$ examples")
    s.matrix(axes[2], X.T @ slopes, "gives dW", "$K$ classes", "$D$ features")
    return picture


@own_style
def difference_errors(steps: np.ndarray, errors: Mapping[str, np.ndarray]) -> Picture:
    """The error of numerical derivatives against their step."""
    alt = "V-shaped error curves: rounding spoils small steps and curvature spoils large ones."
    picture, ax = s.panels(alt, height=3.1)
    s.curves(ax, steps, errors, [s.SOFTMAX, s.GREY, s.BROKEN])
    s.label(ax, x="step $h$", y="relative error", xscale="log", yscale="log")
    s.legend(picture)
    return picture


@own_style
def descent(grid: np.ndarray, surface: np.ndarray, path: np.ndarray, losses: np.ndarray) -> Picture:
    """A path, (steps, 2), over a loss surface on `grid` x `grid`, and the loss along the path."""
    alt = "The path of gradient descent over contours of the objective, and its value by step."
    picture, (left, right) = s.panels(alt, 2, 3.1)
    levels = surface.min() + np.geomspace(0.01, np.ptp(surface), 12)
    left.contour(grid, grid, surface, levels, colors="#BBBBBB", linewidths=0.8)
    row, column = np.unravel_index(surface.argmin(), surface.shape)
    s.dots(left, grid[column], grid[row], marker="*", ms=12)
    s.label(
        left,
        x="weight of feature 0",
        y="weight of feature 1",
        xlim=grid[[0, -1]],
        ylim=grid[[0, -1]],
    )
    s.label(right, x="step", y="objective $J$", xlim=(0, len(losses) - 1), ylim=(0, 6))
    right.axhline(surface.min(), color=s.GREY, ls=":")

    def draw(path: np.ndarray, losses: np.ndarray) -> None:
        left.plot(*path.T, "o-", color=s.SOFTMAX, ms=3.5, lw=1.2)
        right.plot(losses, color=s.SOFTMAX, lw=2)
        s.note(right, f"last value {losses[-1]:.3f}", backgroundcolor="white")

    return picture.live(draw, path, losses)


@own_style
def learning_speed(
    leads: np.ndarray, slopes: Mapping[str, np.ndarray], probabilities: Mapping[str, np.ndarray]
) -> Picture:
    """Each loss's pull on the true score, and the true class's probability during descent."""
    alt = "Squared error's slope vanishes when the model is badly wrong, so it recovers late."
    picture, (left, right) = s.panels(alt, 2)
    s.curves(left, leads, slopes, [s.SOFTMAX, s.BROKEN])
    s.label(left, x="lead of the true class", y="size of the slope")
    s.curves(
        right,
        np.arange(len(next(iter(probabilities.values())))),
        probabilities,
        [s.SOFTMAX, s.BROKEN],
    )
    s.label(right, x="step of gradient descent", y="probability $p_y$")
    s.legend(picture)
    return picture
