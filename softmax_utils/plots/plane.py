"""Panels of labelled points in the plane."""

import numpy as np
from matplotlib.axes import Axes

from . import style as s

REACH = 4.5  # of the lessons' clouds and spiral


def plane(ax: Axes, title: str, X: np.ndarray, y: np.ndarray, K: int = 0) -> None:
    """The lessons' usual square, or for points that would be lost in it, their own range."""
    low, high = X.min(axis=0), X.max(axis=0)
    if abs(X).max() <= REACH and (high - low).min() > REACH / 2:
        ax.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH))
    else:
        margin = 0.1 * np.where(high > low, high - low, 1 + abs(high))
        ax.set(xlim=(low[0] - margin[0], high[0] + margin[0]))
        ax.set(ylim=(low[1] - margin[1], high[1] + margin[1]))
    s.label(ax, title, "feature 0", "feature 1", box_aspect=1)
    points(ax, X, y, K)


def points(ax: Axes, X: np.ndarray, y: np.ndarray, K: int = 0) -> None:
    """Sorted labels get the classes' looks in turn. Indices below K get their own class's."""
    present = np.unique(y).tolist()
    classes = list(range(K)) if set(present) <= set(range(K)) else present
    colours = s.class_colours(len(classes))
    for k in map(classes.index, present):
        name = classes[k] if isinstance(classes[k], str) else f"class {classes[k]}"
        name = str(name).replace("$", r"\$")  # not mathematics
        look = {"marker": s.MARKERS[k % len(s.MARKERS)], "ms": 4.5, "mec": "white", "mew": 0.4}
        s.dots(ax, X[y == classes[k], 0], X[y == classes[k], 1], colours[k], label=name, **look)
