from collections.abc import Mapping

import numpy as np

from ...drawing.marks import colours as c
from ...drawing.pictures import style as s
from ...drawing.pictures.picture import Picture


def loss_shapes(leads: np.ndarray, log_loss: np.ndarray, hinge: np.ndarray) -> Picture:
    """Both losses against the lead of the true class.

    Args:
        leads: The leads of the true class, (N,), rising from below 0.
        log_loss: The log-loss at each lead, (N,).
        hinge: The hinge loss at each lead, (N,).
    """
    picture, ax = s.panels("The hinge reaches zero at a lead of one; the log-loss only nears it.")
    s.curves(ax, leads, {"log-loss": log_loss, "hinge": hinge}, [c.SOFTMAX, c.SVM])
    ax.axvspan(0, 1, color=c.BAND, zorder=0)
    for x, text in [
        (leads[0] / 2, "wrong"),
        (0.5, "right, but\nin the margin"),
        (2.5, "right, with\nroom to spare"),
    ]:
        ax.text(x, hinge.max(), text, ha="center", va="top", fontsize=9)
    s.label(ax, x="lead of the true class", y="loss $L$")
    s.legend(picture)
    return picture


def timings(sizes: np.ndarray, seconds: Mapping[str, Mapping[str, np.ndarray]]) -> Picture:
    """For each loss, the time that each version takes against the number of rows.

    Args:
        sizes: The numbers of rows that were timed.
        seconds: The time at each size, by ``"softmax"`` or ``"svm"``, then by the version's name.
    """
    alt = "Time against the number of examples; vectorized code lies far below the loops."
    picture, _ = s.panels(alt, len(seconds), sharey=True)
    for ax, (loss, versions) in zip(picture.axes, seconds.items(), strict=True):
        s.curves(ax, sizes, versions, [s.LOSS_COLOURS[loss]])
        s.label(
            ax,
            s.LOSS_NAMES[loss],
            "examples $N$",
            "seconds",
            shared=True,
            xscale="log",
            yscale="log",
        )
        ax.legend(frameon=False, fontsize=9, loc="upper left")
    return picture


def memory_layout(classes: np.ndarray, nanoseconds: Mapping[str, np.ndarray]) -> Picture:
    """The cost of a row maximum for each number read, against the number of classes.

    Args:
        classes: The numbers of classes that were timed.
        nanoseconds: The time per score for each of those, by the layout's name.
    """
    picture, ax = s.panels("With few classes, row maxima are far cheaper in column-major order.")
    s.curves(ax, classes, nanoseconds, [c.INK, c.GREY])
    s.label(ax, x="classes $K$", y="nanoseconds per score", xscale="log", yscale="log")
    ax.set_xticks(classes, [str(k) for k in np.asarray(classes)])
    ax.set_xticks([], minor=True)
    s.legend(picture)
    return picture
