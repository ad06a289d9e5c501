"""Figures for lesson 07: does confidence match accuracy?"""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from ..calibration import Reliability
from . import style as s
from .picture import Picture, own_style


def _diagram(ax: Axes, title: str) -> None:
    ax.plot([0, 1], [0, 1], ":", color=s.GREY)
    s.label(ax, title, "confidence", "accuracy", xlim=(0, 1.05), ylim=(-0.03, 1.05), aspect="equal")


def _bins(ax: Axes, table: Reliability, colour: str) -> None:
    ax.vlines(table.confidence, table.confidence, table.accuracy, color=colour, lw=1)
    ax.scatter(
        table.confidence, table.accuracy, 4 + 400 * table.share, colour, zorder=3, clip_on=False
    )
    s.note(ax, f"ECE {table.error:.3f}", 0.98, 0.11, ha="right")


@own_style
def reliability(tables: Mapping[str, Reliability]) -> Picture:
    """One reliability diagram for each model. A dot's area grows with its share of the images."""
    alt = "Reliability diagrams: accuracy against confidence, with the ideal diagonal."
    picture, axes = s.panels(alt, len(tables), squeeze=False)
    for ax, (title, table) in zip(axes[0], tables.items(), strict=True):
        _diagram(ax, title)
        _bins(ax, table, s.SVM if "SVM" in title else s.SOFTMAX)
    return picture


@own_style
def temperature_fit(
    temperatures: np.ndarray, losses: np.ndarray, chosen: int, table: Reliability
) -> Picture:
    """The loss by temperature, and the reliability diagram at the chosen index."""
    alt = "The loss against temperature, beside the reliability diagram at one temperature."
    picture, (left, right) = s.panels(alt, 2, 3.0)
    left.plot(temperatures, losses, color=s.SOFTMAX, lw=2)
    s.label(left, x="temperature $T$", y="mean loss", xscale="log", ylim=(0, 1.2 * losses.max()))
    left.set_xticks([0.5, 1, 2, 4], ["0.5", "1", "2", "4"])
    left.set_xticks([], minor=True)
    _diagram(right, "")

    def draw(chosen: int, table: Reliability) -> None:
        s.dots(left, temperatures[chosen], losses[chosen])
        s.note(left, f"loss {losses[chosen]:.3f}, accuracy {table.share @ table.accuracy:.1%}")
        _bins(right, table, s.SOFTMAX)

    return picture.live(draw, chosen, table)


@own_style
def abstention(confidence: np.ndarray, correct: np.ndarray, threshold: float) -> Picture:
    """Right and wrong answers by confidence, and the accuracy of those above a threshold."""
    alt = "Mistakes gather at low confidence, so accuracy rises as fewer images are answered."
    picture, (left, right) = s.panels(alt, 2, 3.0)
    edges, groups = np.linspace(0, 1, 21), [confidence[correct], confidence[~correct]]
    left.hist(groups, edges, color=[s.SOFTMAX, s.BROKEN], label=["right", "wrong"], log=True)
    s.label(left, x="confidence", y="images", xlim=(0, 1), ylim=(0.7, len(correct)))
    answered = 1 + np.arange(len(correct))
    running = np.cumsum(correct[np.argsort(-confidence)]) / answered
    right.plot(answered / len(correct), running, color=s.SOFTMAX, lw=2)
    s.label(
        right,
        x="share answered",
        y="accuracy of the answers",
        xlim=(0, 1.03),
        ylim=(running.min() - 0.04, 1.01),
    )
    s.legend(picture)

    def draw(threshold: float) -> None:
        left.axvspan(0, threshold, color=s.GREY, alpha=0.35, lw=0)
        kept = confidence >= threshold
        text = "no answers"
        if kept.any():
            s.dots(right, kept.mean(), correct[kept].mean())
            text = f"{kept.mean():.1%} answered, {correct[kept].mean():.1%} right"
        s.note(right, text, y=0.1)

    return picture.live(draw, threshold)
