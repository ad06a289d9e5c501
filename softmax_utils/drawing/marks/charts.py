"""Bars, matrices and images, built from marks."""

from collections.abc import Sequence
from math import ceil, isqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import colours as c
from .kinds import Dots, Line, Mark, Panel, Pixels, Shape, Text

Span = tuple[float, float]


def number(value: float, form: str = "{:.2f}") -> str:
    """Formatted with a true minus sign, which a zero does not get."""
    if np.isnan(value):
        return "NaN"
    text = form.format(value)
    is_zero = float(text.rstrip("%").replace(",", "")) == 0
    return text.lstrip("-") if is_zero else text.replace("-", "\N{MINUS SIGN}")


def listed(values: ArrayLike, form: str = "{:.2f}") -> str:
    return ", ".join(number(value, form) for value in np.ravel(values))


def class_names(count: int) -> list[str]:
    return [f"class {k}" for k in range(count)]


def note(text: str, x: float = 0.5, y: float = 0.95, **look: Any) -> Text:
    """Text at a fixed place in a panel; by default at the top."""
    return Text(x, y, text, size=9.5, in_shares=True)._replace(**look)


def box(x: Span, y: Span, colour: str, opacity: float = 1, name: str = "") -> Shape:
    return Shape([x[0], x[1], x[1], x[0]], [y[0], y[0], y[1], y[1]], colour, opacity, name)


def bar_panel(
    names: Sequence[str], title: str = "", y: str = "", limits: Span = (0, 1.14), **more: Any
) -> Panel:
    span = -0.6, len(names) - 0.4
    zero = [Line(span, [0, 0], c.GREY, 0.8)] if limits[0] < 0 else []
    more["fixed"] = [*more.get("fixed", []), *zero]
    return Panel(span, limits, title, y=y, xticks=dict(enumerate(names)), **more)


def bars(values: ArrayLike, limits: Span, form: str = "{:.2f}", colour: str = "") -> list[Mark]:
    """Bars with their values written on them. One that runs off the scale ends in a point."""
    values, (low, high) = np.asarray(values, dtype=float), limits
    tips = np.clip(np.nan_to_num(values), low, high - 0.11 * (high - low) if form else high)
    shoulders = tips - 0.06 * (high - low) * np.sign(np.nan_to_num(values) - tips)
    colours = [colour] * len(values) if colour else c.class_colours(len(values))
    marks: list[Mark] = []
    for k, (value, shoulder, tip) in enumerate(zip(values, shoulders, tips, strict=True)):
        across = [k - 0.35, k - 0.35, k, k + 0.35, k + 0.35]
        marks.append(Shape(across, [0, shoulder, tip, shoulder, 0], colours[k]))
        if form:
            above = tip > -0.005 * (high - low) or tip < low + 0.12 * (high - low)
            y = max(tip, 0) + 0.05 * (high - low) if above else tip - 0.055 * (high - low)
            marks.append(Text(k, y, number(value, form), c.BROKEN if np.isnan(value) else c.INK))
    return marks


def row_panel(names: Sequence[str], title: str = "", **more: Any) -> Panel:
    """For `row_bars`, which suit many classes with long names."""
    return Panel(
        (0, 1.3),
        (len(names) - 0.4, -0.6),
        title,
        yticks=dict(enumerate(names)),
        xticks={0: "0", 0.5: "0.5", 1: "1"},
        **more,
    )


def row_bars(shares: np.ndarray, form: str = "{:.2f}") -> list[Mark]:
    """Numbers from 0 to 1 as bars that run across, with their values in a column beside them."""
    marks: list[Mark] = []
    for k, share in enumerate(shares):
        marks.append(box((0, share), (k - 0.35, k + 0.35), c.SOFTMAX))
        marks.append(Text(1.03, k, number(share, form), align="left", size=8.5))
    return marks


def grid_panel(rows: Sequence[str], columns: Sequence[str], **more: Any) -> Panel:
    xlim, ylim = (-0.5, len(columns) - 0.5), (len(rows) - 0.5, -0.5)
    across, down = dict[float, str](enumerate(columns)), dict[float, str](enumerate(rows))
    return Panel(xlim, ylim, look="grid", xticks=across, yticks=down, **more)


def cells(values: ArrayLike, limits: Span, form: str = "{:.2f}") -> list[Mark]:
    """A matrix as coloured cells with their values. Red is positive and blue is negative."""
    values, (low, high) = np.asarray(values, dtype=float), limits
    colours = c.shades(c.SIGNED if low < 0 else c.AMOUNT, (values - low) / (high - low))
    return coloured_cells(values, colours, form)


def coloured_cells(values: np.ndarray, colours: np.ndarray, form: str) -> list[Mark]:
    marks: list[Mark] = [Pixels(colours)]
    is_dark = colours @ [0.3, 0.6, 0.1] < 128
    for (row, column), value in np.ndenumerate(values if form else []):
        ink = c.BROKEN if np.isnan(value) else c.WHITE if is_dark[row, column] else c.INK
        marks.append(Text(column, row, number(value, form), ink))
    return marks


def class_points(X: np.ndarray, y: np.ndarray, K: int = 0) -> list[Mark]:
    """Sorted labels get the classes' looks in turn. Indices below K get their own class's."""
    present = np.unique(y).tolist()
    classes = list(range(K)) if set(present) <= set(range(K)) else present
    colours = c.class_colours(len(classes))
    marks: list[Mark] = []
    for k in map(classes.index, present):
        name = classes[k] if isinstance(classes[k], str) else f"class {classes[k]}"
        x0, x1 = X[y == classes[k]].T
        marks.append(Dots(x0, x1, colours[k], 4.8, c.MARKERS[k % len(c.MARKERS)], str(name)))
    return marks


def _square(pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 1 and isqrt(pixels.size) ** 2 != pixels.size:
        raise ValueError(f"{pixels.size} numbers do not make a square image")
    return pixels.reshape(isqrt(pixels.size), -1) if pixels.ndim == 1 else pixels


def photo(pixels: np.ndarray, span: Span = (0, 255)) -> Pixels:
    """Paper is at the low end of the span, and ink at the high end."""
    image = _square(pixels).astype(float)
    if image.ndim != 2:
        raise ValueError(f"an image must be grey, (height, width), but has shape {image.shape}")
    return Pixels(c.shades(c.PRINT, (image - span[0]) / (span[1] - span[0] or 1)))


def template_panel(count: int, columns: int, **more: Any) -> Panel:
    """Tiles of side 1, with room for a name above each."""
    return Panel(
        (0, columns), (1.25 * ceil(count / columns), 0), look="bare", to_scale=True, **more
    )


def templates(W: np.ndarray, names: Sequence[str], columns: int, limit: float) -> list[Mark]:
    """Each column of W as an image, from blue at -limit to red at +limit."""
    side = isqrt(len(W))
    sheet = np.full((ceil(W.shape[1] / columns), (side + 2) * 5 // 4, columns, side + 2), np.nan)
    for k, weights in enumerate(W.T):
        sheet[k // columns, -side:, k % columns, 1:-1] = _square(weights)
    amounts = 0.5 + sheet.reshape(-1, columns * (side + 2)) / (2 * limit)
    places = [(k % columns + 0.5, 1.25 * (k // columns) + 0.16) for k in range(len(names))]
    titles = [Text(x, y, name, size=8.5) for (x, y), name in zip(places, names, strict=True)]
    return [Pixels(c.shades(c.SIGNED, amounts)), *titles]
