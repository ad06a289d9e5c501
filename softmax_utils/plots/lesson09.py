"""Figures for lesson 09: classes of very different sizes."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..marks import charts
from ..marks import colours as c
from . import style as s
from .paint import paint, prepare
from .picture import Picture, own_style


@own_style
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
    return picture


@own_style
def recalls(names: Sequence[str], by_method: Mapping[str, ArrayLike]) -> Picture:
    """The share of each class, a column, that each method, a row, finds.

    Args:
        names: The name of each of the K classes.
        by_method: The recall of each class, from 0 to 1, (K,), by the method's name.
    """
    alt = "A grid of the recall of each class, which is lower for the rare ones."
    picture, ax = s.panels(alt, 1, 0.9 + 0.5 * len(by_method))
    s.cells(
        ax,
        list(by_method),
        names,
        np.array([*by_method.values()]),
        (0, 1),
        "{:.0%}",
        title="Recall",
    )
    ax.tick_params(axis="x", labelsize=8)
    return picture
