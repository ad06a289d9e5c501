"""The kinds of mark, and the panel that holds them. Places are data values; sizes are points."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .colours import INK


class Line(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    colour: str = INK
    width: float = 2
    dashes: tuple[float, ...] = ()  # lengths on and off, in widths
    name: str = ""  # in the legend


class Dots(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    colour: str = INK
    size: float = 8
    marker: str = "o"  # matplotlib's letter; one that moves is "o" or "*"
    name: str = ""


class Shape(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    colour: str = INK
    opacity: float = 1
    name: str = ""


class Text(NamedTuple):
    x: float
    y: float
    text: str
    colour: str = INK
    align: str = "center"  # or "left" or "right"
    size: float = 9
    in_shares: bool = False  # x and y are shares of the panel's width and height


class Pixels(NamedTuple):
    """Colours that fill the panel: bytes, (rows, columns, 3)."""

    colours: np.ndarray


class Contours(NamedTuple):
    """Lines of equal height. They can only be fixed, since matplotlib traces them."""

    x: np.ndarray
    y: np.ndarray
    heights: np.ndarray
    levels: np.ndarray


Mark = Line | Dots | Shape | Text | Pixels | Contours
RIM = 0.04  # a dot's white edge, as a share of its size
DOTTED, DASHED = (1, 1.8), (3.7, 1.6)


class Panel(NamedTuple):
    """Linear axes, and the marks on them that never move."""

    xlim: tuple[float, float]
    ylim: tuple[float, float]
    title: str = ""
    x: str = ""
    y: str = ""
    xticks: Mapping[float, str] | None = None
    yticks: Mapping[float, str] | None = None
    fixed: Sequence[Mark] = ()
    look: str = "axes"  # or "grid", with labels alone, or "bare"
    to_scale: bool = False  # a unit is as long across as it is up
    width: float = 1  # against the others in its row
    height: float = 2.7  # inches, with its labels
    new_row: bool = False  # it starts a row, under the panels before it
