from functools import partial

import numpy as np

from ...datasets import clouds
from ...drawing.marks import colours as c
from ...drawing.marks.charts import bar_panel, bars, cells, class_names, grid_panel, listed, note
from ...drawing.marks.kinds import DOTTED, Contours, Dots, Line, Mark, Panel
from ...drawing.sliders.controls import Control, score_sliders
from ...drawing.sliders.explorer import Explorer, Frame
from ...maths.gradients import cross_entropy_gradient, softmax_loss
from ...maths.losses import cross_entropy
from ...maths.probabilities import softmax

SLOPES, REG, STEPS = (-1.05, 1.3), 0.05, 30


def jacobian() -> Explorer:
    """The Jacobian of softmax, and the gradient of the loss.

    Controls: the scores ``f0``, ``f1`` and ``f2`` (-5 to 5, at first 1, 2 and 3); the true class,
    ``label`` (0 to 2, at first 0).
    """
    title = r"Jacobian $\partial p_k / \partial f_j$"
    label = Control("True class", 0, [0, 1, 2], "whole numbers")
    return Explorer(
        about="Three probabilities, their three-by-three Jacobian, and the gradient of the loss.",
        controls={**score_sliders(1, 2, 3), "label": label},
        panels=[
            bar_panel(class_names(3), "Probabilities $p$"),
            grid_panel("012", "012", title=title, x="score $j$", y="probability $k$"),
            bar_panel(class_names(3), "Gradient $p - q$", limits=SLOPES),
        ],
        draw=_slopes,
        cases={
            "Unsure: 1, 2, 3": {},
            "Sure and wrong: −5, −5, 5": {"f0": -5, "f1": -5, "f2": 5},
            "Sure and right: 5, −5, −5": {"f0": 5, "f1": -5, "f2": -5},
        },
        compared=[1, 2],
    )


def _slopes(f0: float, f1: float, f2: float, label: int) -> Frame:
    F = np.array([[f0, f1, f2]], float)
    p, gradient = softmax(F[0]), cross_entropy_gradient(F, np.array([label]))[0]
    derivatives = np.diag(p) - np.outer(p, p)
    return Frame(
        [bars(p, (0, 1.14)), cells(derivatives, (-0.3, 0.3), "{:.3f}"), bars(gradient, SLOPES)],
        f"Probabilities {listed(p)}. The Jacobian's largest entry is {derivatives.max():.3f}. "
        f"Gradient {listed(gradient)}.",
    )


def gradient_descent() -> Explorer:
    """Thirty steps for two classes. Class 1's weights stay at 0, which leaves two to draw.

    Control: ``step_size`` (0.01 to 3, at first 0.02).
    """
    X, y = clouds(spread=1.3)
    X, y, grid = X[y < 2] * [3, 1], y[y < 2], np.linspace(-3, 3, 81)
    points = np.stack(np.meshgrid(grid, grid), axis=-1).reshape(-1, 2)
    losses = cross_entropy(
        np.outer(points @ X.T, [1, 0]), np.tile(y, len(points)), reduction="none"
    )
    J = losses.reshape(len(points), -1).mean(axis=1) + REG * (points**2).sum(axis=1)
    levels = J.min() + np.geomspace(0.01, np.ptp(J), 12)
    contours = Contours(grid, grid, J.reshape(len(grid), -1), levels)
    (w0, w1), lowest = points[J.argmin()], Line([0, STEPS], [J.min()] * 2, c.GREY, 1.5, DOTTED)
    weights = "weight of feature 0", "weight of feature 1"
    sizes = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3]
    return Explorer(
        about="The path of gradient descent over contours of the objective, and its value by step.",
        controls={"step_size": Control("Step size", 0.02, sizes)},
        panels=[
            Panel(
                (-3, 3),
                (-3, 3),
                "",
                *weights,
                fixed=[contours, Dots(w0, w1, c.INK, 14, "*")],
                height=3,
            ),
            Panel((0, STEPS), (0, 6), x="step", y="objective $J$", fixed=[lowest], height=2.1),
        ],
        draw=partial(_descend, X, y),
        cases={f"Step size {size}": {"step_size": size} for size in (0.02, 0.3, 1.5)},
        compared=[0, 1],
    )


def _descend(X: np.ndarray, y: np.ndarray, step_size: float) -> Frame:
    W, path, values = np.array([[2.0, 0], [-2, 0]]), [], []
    for _ in range(STEPS + 1):
        J, dW = softmax_loss(W, X, y, REG)
        path.append(W[:, 0].copy())
        values.append(J)
        W[:, 0] -= step_size * dW[:, 0]
    (w0, w1), in_view = np.transpose(path), np.abs(path).max(axis=1) <= 3
    steps: list[Mark] = [Line(w0, w1, c.SOFTMAX, 1.2), Dots(w0[in_view], w1[in_view], c.SOFTMAX, 4)]
    return Frame(
        [steps, [Line(range(STEPS + 1), values, c.SOFTMAX), note(f"last value {J:.3f}", y=0.93)]],
        f"The objective goes from {values[0]:.3f} to {J:.3f}, "
        f"and rises on {np.sum(np.diff(values) > 1e-9)} of the {STEPS} steps.",
    )
