"""The pieces that the fixed figures are built from."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..marks import charts
from ..marks.colours import INK, SOFTMAX, SVM
from .paint import paint, prepare, tidy
from .picture import Picture

DASHES = ["-", "--", ":", "-."]
LOSS_COLOURS = {"softmax": SOFTMAX, "svm": SVM}
LOSS_NAMES = {"softmax": "Softmax", "svm": "SVM"}


def panels(alt: str, columns: int = 1, height: float = 2.9, **grid: Any) -> tuple[Picture, Any]:
    """A picture with one axes, or with an array of them."""
    picture = Picture(alt, height)
    axes = picture.subplots(ncols=columns, **grid)
    for ax in picture.axes:
        tidy(ax)
    return picture, axes


def label(ax: Axes, title: str = "", x: str = "", y: str = "", **settings: Any) -> None:
    ax.set_title(title, fontsize=10.5, y=1)
    ax.set(xlabel=x, ylabel=y, **settings)


def legend(picture: Picture, *axes: Axes) -> None:
    """A legend above the panels, where it covers no data. By default it is the first panel's."""
    pairs = (zip(*ax.get_legend_handles_labels(), strict=True) for ax in axes or picture.axes[:1])
    named = {name: handle for own in pairs for handle, name in own}
    look: dict[str, Any] = {"ncols": 4, "frameon": False, "fontsize": 9.5}
    picture.legend(named.values(), named, loc="outside upper center", **look)


def curves(ax: Axes, x: ArrayLike, ys: Mapping[str, ArrayLike], colours: Sequence[str]) -> None:
    """Named lines that differ in their dashes as well as their colours."""
    for (name, y), colour, dashes in zip(ys.items(), cycle(colours), cycle(DASHES)):
        ax.plot(x, y, dashes, color=colour, label=name, lw=2)


def dots(ax: Axes, x: ArrayLike, y: ArrayLike, colour: str = INK, **style: Any) -> None:
    defaults: dict[str, Any] = {"ls": "", "marker": "o", "ms": 7, "zorder": 4, "color": colour}
    ax.plot(x, y, **defaults | style)


def bars(
    ax: Axes,
    names: Sequence[str],
    values: ArrayLike,
    title: str,
    y: str,
    limits: tuple[float, float] = (0, 1.14),
    form: str = "{:.2f}",
    x: str = "",
) -> None:
    """A whole panel of bars."""
    if np.shape(values) != (len(names),):
        shape = np.shape(values)
        raise ValueError(f"expected one value for each of {len(names)} names, but got {shape}")
    prepare(ax, charts.bar_panel(names, title, y, limits, x=x))
    paint(ax, charts.bars(values, limits, form))


def cells(
    ax: Axes,
    rows: Sequence[str],
    columns: Sequence[str],
    values: ArrayLike,
    limits: tuple[float, float],
    form: str = "{:.2f}",
    **labels: Any,
) -> None:
    """A whole panel for a matrix whose rows and columns have names."""
    if np.shape(values) != (shape := (len(rows), len(columns))):
        raise ValueError(
            f"the names call for a {shape} matrix, but it has shape {np.shape(values)}"
        )
    prepare(ax, charts.grid_panel(rows, columns, **labels))
    paint(ax, charts.cells(values, limits, form))


def matrix(
    ax: Axes,
    values: np.ndarray,
    title: str,
    x: str,
    y: str,
    form: str = "{:.2f}",
    limits: tuple[float, float] | None = None,
) -> None:
    """The same without names, by default coloured by sign up to its own largest entry."""
    rows, columns = ([""] * length for length in values.shape)
    largest = 1.3 * (abs(values).max() or 1)
    limits = limits or (-largest, largest)
    cells(ax, rows, columns, values, limits, form, title=title, x=x, y=y, to_scale=True)
