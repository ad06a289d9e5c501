from collections.abc import Callable
from functools import partial

import numpy as np

from ...datasets import clouds
from ...drawing.marks import colours as c
from ...drawing.marks.charts import bar_panel, bars, listed, note
from ...drawing.marks.kinds import DASHED, Dots, Line, Mark, Shape
from ...drawing.sliders.controls import Control, score_sliders, slider
from ...drawing.sliders.explorer import Explorer, Frame
from ...maths.gradients import cross_entropy_gradient, hinge_gradient
from ...maths.losses import cross_entropy, hinge, violations
from ...maths.probabilities import softmax
from ..shared.marks import REACH, plane

REGS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
HEIGHTS = list(range(-4, 5))
VIOLATIONS, SCORES, PROBABILITIES = (0, 5), (-5, 6.5), (0, 1.14)


def both_losses() -> Explorer:
    """One example of class 0 under the hinge and under the log-loss.

    Controls: the scores ``f0``, ``f1`` and ``f2`` (-2.5 to 2.5, at first 2, 1.5 and -1); ``margin``
    (0 to 3, at first 1); ``scale`` (0 to 2, at first 1), which multiplies the scores.
    """
    # Each title ends in an empty line, which holds the loss clear of the bars.
    titles = ["SVM: violations\n", "Scores\n", "Softmax: probabilities\n"]
    return Explorer(
        about="One example's scores, with its violations on one side and softmax on the other.",
        controls={
            **score_sliders(2, 1.5, -1, reach=2.5),
            "margin": slider("Margin", 1, 0, 3, 0.1),
            "scale": slider("Scale all scores", 1, 0, 2, 0.1),
        },
        panels=[
            bar_panel(["0 (true)", "1", "2"], title, limits=limits, x="class", height=2.9)
            for title, limits in zip(titles, [VIOLATIONS, SCORES, PROBABILITIES], strict=True)
        ],
        draw=_both_losses,
        cases={"Class 2 lowered to −2.5": {"f2": -2.5}, "All scores doubled": {"scale": 2}},
    )


def _both_losses(f0: float, f1: float, f2: float, margin: float, scale: float) -> Frame:
    F, y = scale * np.array([[f0, f1, f2]], float), np.array([0])
    charges, p = violations(F, y, margin)[0], softmax(F[0])
    hinge_loss, log_loss = f"hinge loss {charges.sum():.3f}", f"log-loss {cross_entropy(F, y):.3f}"
    line = Line([0.4, 2.5], [F[0, 0] - margin] * 2, c.SVM, 1.5, DASHED)
    return Frame(
        [
            [*bars(charges, VIOLATIONS), note(hinge_loss, y=1.07, colour=c.SVM, size=10.5)],
            [*bars(F[0], SCORES), line],
            [*bars(p, PROBABILITIES), note(log_loss, y=1.07, colour=c.SOFTMAX, size=10.5)],
        ],
        f"Violations {listed(charges)}, {hinge_loss}. Probabilities {listed(p)}, {log_loss}.",
    )


def decision_regions() -> Explorer:
    """Both classifiers, as the penalty changes and one point of class 0 moves.

    Controls: ``reg`` (0.001 to 1, at first 0.01); the point's ``height`` (-4 to 4, at first 3).
    """
    X, y = clouds()
    tables = np.array([np.vstack([X, [1, height]]) for height in HEIGHTS])
    tables = np.dstack([tables, np.ones(tables.shape[:2])])
    gradients: list[Callable[..., np.ndarray]] = [cross_entropy_gradient, hinge_gradient]
    fits = np.array([_fit_every_setting(slope, tables, np.append(y, 0)) for slope in gradients])
    return Explorer(
        about="Decision regions of softmax and the SVM for three clouds and one movable point.",
        controls={
            "reg": Control("Regularization", 0.01, REGS, "stops"),
            "height": Control("Height of the star", 3, HEIGHTS, "whole numbers"),
        },
        panels=[plane(title, X, y, to_scale=True, height=3.3) for title in ("Softmax", "SVM")],
        draw=partial(_regions, fits),
        cases={"The star in its own cloud": {}, "The star as an outlier": {"height": -4}},
    )


def _regions(fits: np.ndarray, reg: float, height: int) -> Frame:
    weights, star = fits[:, REGS.index(reg), HEIGHTS.index(height)], np.array([[1, height, 1]])
    losses = cross_entropy(star @ weights[0], [0]), hinge(star @ weights[1], [0])
    panels = []
    for W, loss in zip(weights, losses, strict=True):
        marks: list[Mark] = []
        for k in range(3):
            x, y = _region(W, k).T
            outline = Line(np.append(x, x[:1]), np.append(y, y[:1]), c.GREY, 0.7)
            marks += [Shape(x, y, c.CLASSES[k], 0.18), outline] if len(x) else []
        marks += [
            Dots(1, height, c.CLASSES[0], 18, "*"),
            note(f"star's loss {loss:.3f}", 0.03, align="left"),
        ]
        panels.append(marks)
    return Frame(
        panels, "The star's loss is {:.3f} under softmax and {:.3f} under the SVM.".format(*losses)
    )


def _region(W: np.ndarray, k: int) -> np.ndarray:
    """The polygon where class k wins: the panel, cut by one straight line for each rival."""
    corners = REACH * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    for normal in (W[:, [k]] - W).T:
        leads, kept = corners @ normal[:2] + normal[2], []
        for i in range(len(corners)):
            if (leads[i - 1] >= 0) != (leads[i] >= 0):
                share = leads[i - 1] / (leads[i - 1] - leads[i])
                kept.append(corners[i - 1] + share * (corners[i] - corners[i - 1]))
            if leads[i] >= 0:
                kept.append(corners[i])
        corners = np.reshape(kept, (-1, 2))
    return corners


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
