"""Figures for lesson 05: two losses, and the time that they take."""

from collections.abc import Mapping

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array

from . import style as s
from .picture import Picture, own_style
from .plane import plane, points


@own_style
def loss_shapes(leads: np.ndarray, log_loss: np.ndarray, hinge: np.ndarray) -> Picture:
    """Both losses against the lead of the true class."""
    picture, ax = s.panels("The hinge reaches zero at a lead of one; the log-loss only nears it.")
    s.curves(ax, leads, {"log-loss": log_loss, "hinge": hinge}, [s.SOFTMAX, s.SVM])
    ax.axvspan(0, 1, color="#F3F3F3", zorder=0)
    for x, text in [
        (leads[0] / 2, "wrong"),
        (0.5, "right, but\nin the margin"),
        (2.5, "right, with\nroom to spare"),
    ]:
        ax.text(x, hinge.max(), text, ha="center", va="top", fontsize=9)
    s.label(ax, x="lead of the true class", y="loss $L$")
    s.legend(picture)
    return picture


@own_style
def both_losses(
    scores: np.ndarray, margin: float, violations: np.ndarray, p: np.ndarray, log_loss: float
) -> Picture:
    """One example of class 0, through the hinge and through the log-loss."""
    alt = "One example's scores, with its margin violations on one side and softmax on the other."
    picture, (left, middle, right) = s.panels(alt, 3, 3.0)
    names = ["0 (true)", "1", "2"]
    s.bar_axes(left, names, "SVM: violations", limits=(0, 5))
    s.bar_axes(middle, names, "←  Scores  →", limits=(-5, 6))
    s.bar_axes(right, names, "Softmax: probabilities", limits=(0, 1.35))
    right.set_yticks([0, 0.5, 1])
    for ax in picture.axes:
        ax.set_xlabel("class")

    def draw(
        scores: np.ndarray, margin: float, violations: np.ndarray, p: np.ndarray, log_loss: float
    ) -> None:
        s.bars(middle, scores)
        middle.plot([0.4, 2.5], [scores[0] - margin] * 2, "--", color=s.SVM, lw=1.5, zorder=2)
        s.bars(left, violations)
        s.note(left, f"hinge loss {violations.sum():.3f}", color=s.SVM, weight="bold")
        s.bars(right, p)
        s.note(right, f"log-loss {log_loss:.3f}", color=s.SOFTMAX, weight="bold")

    return picture.live(draw, scores, margin, violations, p, log_loss)


@own_style
def timings(sizes: np.ndarray, seconds: Mapping[str, Mapping[str, np.ndarray]]) -> Picture:
    """For "softmax" and "svm", the time that each version takes against the number of rows."""
    alt = "Time against the number of examples; vectorized code lies far below the loops."
    picture, _ = s.panels(alt, len(seconds), sharey=True)
    for ax, (loss, versions) in zip(picture.axes, seconds.items(), strict=True):
        s.curves(ax, sizes, versions, [s.LOSS_COLOURS[loss]])
        s.label(
            ax,
            s.LOSS_NAMES[loss],
            "examples $N$",
            "seconds" * (ax is picture.axes[0]),
            xscale="log",
            yscale="log",
        )
        ax.legend(frameon=False, fontsize=9, loc="upper left")
    return picture


@own_style
def memory_layout(classes: np.ndarray, nanoseconds: Mapping[str, np.ndarray]) -> Picture:
    """The cost of a row maximum for each number read, against the number of classes."""
    picture, ax = s.panels("With few classes, row maxima are far cheaper in column-major order.")
    s.curves(ax, classes, nanoseconds, [s.INK, s.GREY])
    s.label(ax, x="classes $K$", y="nanoseconds per score", xscale="log", yscale="log")
    ax.set_xticks(classes, [str(k) for k in np.asarray(classes)])
    ax.set_xticks([], minor=True)
    s.legend(picture)
    return picture


@own_style
def linear_regions(
    X: np.ndarray, y: np.ndarray, outlier: np.ndarray, weights: np.ndarray, losses: np.ndarray
) -> Picture:
    """The regions of the softmax and SVM `weights`, (2, 3, K), with an extra point of class 0."""
    alt = "Decision regions of softmax and the SVM for three clouds and one movable point."
    picture, axes = s.panels(alt, 2, 3.6)
    for ax, title in zip(axes, s.LOSS_NAMES.values(), strict=True):
        plane(ax, title, X, y)
    s.legend(picture)

    def draw(outlier: np.ndarray, weights: np.ndarray, losses: np.ndarray) -> None:
        for ax, W, loss in zip(axes, weights, losses, strict=True):
            K, panel = W.shape[1], ax.viewLim.corners()[[0, 2, 3, 1]]  # in order round the edge
            shapes = [_region(W, k, panel) for k in range(K)]
            fills = 0.82 + 0.18 * to_rgba_array(s.class_colours(K))  # opaque is quicker to paint
            ax.add_collection(
                PolyCollection(shapes, facecolors=fills, edgecolors=s.GREY, lw=0.7), autolim=False
            )
            points(ax, X, y)
            s.dots(ax, outlier[0], outlier[1], s.CLASSES[0], marker="*", ms=15, mec=s.INK)
            s.note(ax, f"star's loss {loss:.3f}", 0.02, 0.98, ha="left", fontsize=9)

    return picture.live(draw, outlier, weights, losses)


def _region(W: np.ndarray, k: int, corners: np.ndarray) -> np.ndarray:
    """The polygon where class k wins: the panel, cut by one straight line for each rival."""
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
