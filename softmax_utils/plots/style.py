"""One look for each concept, and the marks that the figures are built from."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_hex
from numpy.typing import ArrayLike

from .artists import Pixels, Readout
from .picture import Picture

# From Okabe and Ito's palette, less the vermilion that marks a failure; its yellow is darkened.
CLASSES = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#999933", "#000000"]
MARKERS = "os^DvPX*<>"
SOFTMAX = "#5D3A9B"  # softmax and its loss
SVM = "#8C6D31"
BROKEN = "#D55E00"  # a method that fails
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"
SIGNED, AMOUNT = "RdBu_r", "Purples"
SHORTFALL = LinearSegmentedColormap.from_list("shortfall", ["#FAFAFA", BROKEN])
DASHES = ["-", "--", ":", "-."]
LOSS_COLOURS = {"softmax": SOFTMAX, "svm": SVM}
LOSS_NAMES = {"softmax": "Softmax", "svm": "SVM"}


def panels(alt: str, columns: int = 1, height: float = 2.9, **grid: Any) -> tuple[Picture, Any]:
    """A picture with one axes, or with an array of them."""
    picture = Picture(alt, height)
    axes = picture.subplots(ncols=columns, **grid)
    for ax in picture.axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(GREY)
        ax.tick_params(labelsize=9, color=GREY, which="both")
    return picture, axes


def label(ax: Axes, title: str = "", x: str = "", y: str = "", **settings: Any) -> None:
    ax.set_title(title, fontsize=10.5)
    ax.set(xlabel=x, ylabel=y, **settings)


def legend(picture: Picture, ax: Axes | None = None) -> None:
    """A legend above the panels, where it covers no data."""
    handles, names = (ax or picture.axes[0]).get_legend_handles_labels()
    picture.legend(handles, names, loc="outside upper center", ncols=4, frameon=False, fontsize=9.5)


def curves(ax: Axes, x: ArrayLike, ys: Mapping[str, ArrayLike], colours: Sequence[str]) -> None:
    """Named lines that differ in their dashes as well as their colours."""
    for (name, y), colour, dashes in zip(ys.items(), cycle(colours), cycle(DASHES)):
        ax.plot(x, y, dashes, color=colour, label=name, lw=2)


def dots(ax: Axes, x: ArrayLike, y: ArrayLike, colour: str = INK, **style: Any) -> None:
    defaults: dict[str, Any] = {"ls": "", "marker": "o", "ms": 7, "zorder": 4, "color": colour}
    ax.plot(x, y, **defaults | style)


def note(ax: Axes, text: str, x: float = 0.5, y: float = 0.99, **style: Any) -> None:
    """Text at a fixed place in a panel; by default at the top."""
    defaults: dict[str, Any] = {"ha": "center", "va": "top", "fontsize": 9.5, "parse_math": False}
    ax.text(x, y, text, transform=ax.transAxes, **defaults | style)


def bar_axes(
    ax: Axes, names: Sequence[str], title: str, y: str = "", limits: tuple[float, float] = (0, 1.14)
) -> None:
    """Prepare a panel for `bars`."""
    label(ax, title, y=y, xlim=(-0.6, len(names) - 0.4), ylim=limits)
    ax.set_xticks(range(len(names)), names, parse_math=False)
    if limits[0] < 0:
        ax.axhline(0, color=GREY, lw=0.8)


def bars(ax: Axes, values: ArrayLike, form: str = "{:.2f}", colours: Any = None) -> None:
    """Bars with their values written on them. Much quicker than Axes.bar."""
    values = np.asarray(values, dtype=float)
    if values.shape != (count := len(ax.get_xticks()),):
        raise ValueError(f"expected one value for each of {count} names, but got {values.shape}")
    low, high = ax.get_ylim()
    heights = np.clip(np.nan_to_num(values, nan=0), low, high - 0.11 * (high - low) * bool(form))
    # A bar that runs off the scale ends in a point.
    shoulders = heights - 0.06 * (high - low) * np.sign(np.nan_to_num(values) - heights)
    shapes = [
        [(k - 0.35, 0), (k - 0.35, shoulder), (k, tip), (k + 0.35, shoulder), (k + 0.35, 0)]
        for k, (shoulder, tip) in enumerate(zip(shoulders, heights, strict=True))
    ]
    colours = colours or class_colours(len(values))
    ax.add_collection(PolyCollection(shapes, facecolors=colours, lw=0), autolim=False)
    for k, value in enumerate(values if form else []):
        text, colour = ("NaN", BROKEN) if np.isnan(value) else (number(value, form), INK)
        above = heights[k] >= 0 or heights[k] < low + 0.1 * (high - low)
        y = max(heights[k], 0) + 0.045 * (high - low) if above else heights[k] - 0.05 * (high - low)
        ax.add_artist(Readout(k, y, text, colour))


def number(value: float, form: str) -> str:
    """Formatted with a true minus sign, which a zero does not get."""
    text = form.format(value)
    return (
        text.lstrip("-")
        if float(text.rstrip("%").replace(",", "")) == 0
        else text.replace("-", "\N{MINUS SIGN}")
    )


def grid_axes(
    ax: Axes, rows: Sequence[str], columns: Sequence[str], math: bool = False, **labels: Any
) -> None:
    """Prepare a panel for `cells`."""
    label(ax, xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5), **labels)
    ax.set_xticks(range(len(columns)), columns, parse_math=math)
    ax.set_yticks(range(len(rows)), rows, parse_math=math)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)


def cells(ax: Axes, values: ArrayLike, limits: tuple[float, float], form: str = "{:.2f}") -> None:
    """A matrix as coloured cells with their values. Red is positive and blue is negative."""
    (low, high), values = limits, np.asarray(values, dtype=float)
    palette = colormaps[SIGNED if low < 0 else AMOUNT].with_extremes(bad="#F0F0F0")
    coloured_cells(ax, values, palette((values - low) / (high - low)), form)


def coloured_cells(ax: Axes, values: np.ndarray, colours: np.ndarray, form: str) -> None:
    """Each value on its own RGBA colour."""
    if values.shape != (shape := (len(ax.get_yticks()), len(ax.get_xticks()))):
        raise ValueError(f"the names call for a {shape} matrix, but it has shape {values.shape}")
    ax.add_artist(Pixels(colours))
    for (row, column), value in np.ndenumerate(values if form else []):
        ink = "white" if colours[row, column, :3] @ [0.3, 0.6, 0.1] < 0.5 else INK
        text = "NaN" if np.isnan(value) else number(value, form)
        ax.add_artist(Readout(column, row, text, ink))


def matrix(
    ax: Axes,
    values: np.ndarray,
    title: str,
    x: str,
    y: str,
    form: str = "{:.2f}",
    limits: tuple[float, float] | None = None,
) -> None:
    """A whole panel for a matrix, by default coloured by sign up to its own largest entry."""
    rows, columns = values.shape
    grid_axes(ax, [""] * rows, [""] * columns, title=title, x=x, y=y, aspect="equal")
    largest = 1.3 * (abs(values).max() or 1)
    cells(ax, values, limits or (-largest, largest), form)


def class_names(count: int) -> list[str]:
    return [f"class {k}" for k in range(count)]


def class_colours(count: int) -> list[Any]:
    if count <= len(CLASSES):
        return CLASSES[:count]
    return [to_hex(colour) for colour in colormaps["turbo"](np.linspace(0, 1, count))]
