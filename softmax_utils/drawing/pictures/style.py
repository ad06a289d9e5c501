"""The pieces that the fixed figures are built from."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from math import ceil
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..marks import charts
from ..marks.colours import INK, SOFTMAX, SVM
from . import wording
from .paint import paint, prepare, tidy
from .picture import Picture, is_narrow

STACKED = 2.4  # inches: the most that a panel gets when it has another below it
DASHES = ["-", "--", ":", "-."]
LOSS_COLOURS = {"softmax": SOFTMAX, "svm": SVM}
LOSS_NAMES = {"softmax": "Softmax", "svm": "SVM"}


def panels(alt: str, columns: int = 1, height: float = 2.9, **grid: Any) -> tuple[Picture, Any]:
    """A picture with one axes, or with a list of them. On a phone, a row of them is stacked."""
    if is_narrow() and columns > 1 and "nrows" not in grid:
        across = 2 if columns == 4 else 1
        grid = {"nrows": ceil(columns / across), "sharey": grid.get("sharey", False)}
        columns, height = across, grid["nrows"] * min(height, STACKED)
    picture = Picture(alt, height)
    picture.subplots(ncols=columns, **grid)
    for ax in picture.axes:
        tidy(ax)
    return picture, picture.axes if picture.axes[1:] else picture.axes[0]


def tell(ax: Axes, what: str, shown: str) -> None:
    cast(Picture, ax.figure).tell(what, shown)


def at_the_left(ax: Axes, label: str) -> str:
    """Panels that share a scale need its label only once in each row."""
    place = ax.get_subplotspec()
    return label if place and place.is_first_col() else ""


def label(
    ax: Axes, title: str = "", x: str = "", y: str = "", shared: bool = False, **settings: Any
) -> None:
    """Name a panel and its axes, and put the curves that it has so far into the alt text."""
    ax.set_title(title, fontsize=10.5, y=1)
    ax.set(xlabel=x, ylabel=at_the_left(ax, y) if shared else y, **settings)
    lines = (line for line in ax.lines if line.get_transform() == ax.transData)
    if drawn := [line for line in lines if line.get_linestyle() != "None"]:
        tell(ax, title, f"{y} against {x}")
    for line in drawn:
        name = str(line.get_label())
        tell(ax, "" if name.startswith("_") else name, wording.course(*line.get_data()))


def legend(picture: Picture, *axes: Axes) -> None:
    """A legend above the panels, where it covers no data. By default it is the first panel's."""
    pairs = (zip(*ax.get_legend_handles_labels(), strict=True) for ax in axes or picture.axes[:1])
    named = {name: handle for own in pairs for handle, name in own}
    wraps = is_narrow() and len("".join(named)) > 30
    look: dict[str, Any] = {"ncols": 2 if wraps else 4, "frameon": False, "fontsize": 9.5}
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
    tell(ax, title, wording.pairs(names, values, form))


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
    tell(ax, labels.get("title", ""), wording.table(rows, columns, values, form))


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
