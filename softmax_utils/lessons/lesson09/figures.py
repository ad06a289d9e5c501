from collections.abc import Mapping, Sequence
from textwrap import fill

import numpy as np
from matplotlib.artist import setp
from numpy.typing import ArrayLike

from ...drawing.marks import charts, colours as c
from ...drawing.pictures import style as s
from ...drawing.pictures.paint import paint, prepare
from ...drawing.pictures.picture import Picture, is_narrow
from ...drawing.pictures.wording import pairs


def class_sizes(names: Sequence[str], counts: ArrayLike) -> Picture:
    """How many examples each class has.

    Args:
        names: The name of each of the K classes.
        counts: The number of examples in each, (K,).
    """
    counts = np.asarray(counts)
    alt = f"Bars of the examples in each class, from {counts.max()} down to {counts.min()}."
    picture, ax = s.panels(alt, height=2.3)
    limits = 0, 1.2 * counts.max()
    prepare(ax, charts.bar_panel(names, y="training images", limits=limits))
    paint(ax, charts.bars(counts, limits, "{:.0f}", c.SOFTMAX))
    ax.tick_params(labelsize=8.5)
    picture.tell("", pairs(names, counts, "{:.0f}"))
    if is_narrow():
        setp(ax.get_xticklabels(), rotation=45, ha="right")
    return picture


def recalls(names: Sequence[str], by_method: Mapping[str, ArrayLike]) -> Picture:
    """The share of each class, a column, that each method, a row, finds.

    Args:
        names: The name of each of the K classes.
        by_method: The recall of each class, from 0 to 1, (K,), by the method's name.
    """
    alt = "A grid of the recall of each class, which is lower for the rare ones."
    methods, shares = list(by_method), np.array([*by_method.values()])
    if is_narrow():
        picture, ax = s.panels(alt, 1, 1 + 0.28 * len(names))
        methods = [fill(method, 10) for method in methods]
        s.cells(ax, names, methods, shares.T, (0, 1), "{:.0%}", title="Recall")
    else:
        picture, ax = s.panels(alt, 1, 0.9 + 0.5 * len(methods))
        s.cells(ax, methods, names, shares, (0, 1), "{:.0%}", title="Recall")
        ax.tick_params(axis="x", labelsize=8)
    return picture
