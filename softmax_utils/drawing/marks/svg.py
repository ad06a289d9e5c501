"""Write marks as a small SVG, to lie over a picture of their panels."""

import base64
import struct
import zlib
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .kinds import RIM, Dots, Line, Mark, Panel, Pixels, Shape, Text

POINT = 100 / 72  # pixels; figures have 100 to the inch
ANCHORS = {"left": "start", "center": "middle", "right": "end"}
STAR = np.exp(1j * np.pi * (np.arange(10) / 5 - 0.5)) * np.tile([1, 0.382], 5)


class Layout(NamedTuple):
    """A picture's size and, for each panel, its (left, top, width, height), all in pixels."""

    width: float
    height: float
    boxes: Sequence[tuple[float, float, float, float]]


def svg(
    panels: Sequence[Panel], marks: Sequence[Sequence[Mark]], layout: Layout, description: str
) -> str:
    parts = []
    for panel, own, (left, top, width, height) in zip(panels, marks, layout.boxes, strict=True):
        # An inner <svg> moves the origin, and cuts off what leaves it. Dots and text may overhang.
        place = f'x="{left:.1f}" y="{top:.1f}" width="{width:.1f}" height="{height:.1f}"'
        for overflow, on_top in ("hidden", False), ("visible", True):
            layer = (mark for mark in own if isinstance(mark, Dots | Text) == on_top)
            if drawn := "".join(_element(mark, panel, width, height) for mark in layer):
                parts.append(f'<svg {place} style="overflow:{overflow}">{drawn}</svg>')
    return (
        f'<svg viewBox="0 0 {layout.width:g} {layout.height:g}" role="img" '
        f'aria-label="{escape(description)}" style="display:block;width:100%" '
        'font-family="DejaVu Sans,Verdana,sans-serif" stroke-linejoin="round">'
        f"{''.join(parts)}</svg>"
    )


def _element(mark: Mark, panel: Panel, width: float, height: float) -> str:
    def at(x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        (left, right), (bottom, top) = panel.xlim, panel.ylim
        across = (np.ravel(x) - left) * (width / (right - left))
        return across, (np.ravel(y) - top) * (height / (bottom - top))

    match mark:
        case Line(x, y, colour, thickness, dashes):
            pattern = " ".join(f"{length * thickness * POINT:.1f}" for length in dashes) or "none"
            return (
                f'<polyline points="{_points(*at(x, y))}" fill="none" stroke="{colour}" '
                f'stroke-width="{thickness * POINT:.1f}" stroke-dasharray="{pattern}"/>'
            )
        case Shape(x, y, colour, opacity):
            return f'<polygon points="{_points(*at(x, y))}" fill="{colour}" opacity="{opacity:g}"/>'
        case Dots(x, y, colour, size, marker):
            dots = (_dot(*place, size * POINT / 2, marker) for place in zip(*at(x, y), strict=True))
            edge = f'stroke="#fff" stroke-width="{size * POINT * RIM:.2f}"'
            return f'<g fill="{colour}" {edge}>{"".join(dots)}</g>'
        case Text(x, y, text, colour, align, size, in_shares):
            (across,), (down,) = ([x * width], [(1 - y) * height]) if in_shares else at(x, y)
            return (
                f'<text x="{across:.1f}" y="{down:.1f}" dy="0.35em" fill="{colour}" '
                f'font-size="{size * POINT:.1f}" text-anchor="{ANCHORS[align]}">'
                f"{escape(text)}</text>"
            )
        case Pixels(colours):
            return (
                f'<image width="{width:.1f}" height="{height:.1f}" preserveAspectRatio="none" '
                f'style="image-rendering:pixelated" href="data:image/png;base64,{_png(colours)}"/>'
            )
    raise TypeError(f"{type(mark).__name__} cannot move; put them among the panel's fixed marks")


def _points(x: np.ndarray, y: np.ndarray) -> str:
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x.tolist(), y.tolist(), strict=True))


def _dot(x: float, y: float, radius: float, marker: str) -> str:
    if marker == "*":
        return f'<polygon points="{_points(x + radius * STAR.real, y + radius * STAR.imag)}"/>'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"/>'


def _png(colours: np.ndarray) -> str:
    """In base 64. Pillow would do this, but a frame may need nothing beyond NumPy."""
    rows, columns, _ = colours.shape
    lines = np.insert(colours.reshape(rows, -1), 0, 0, axis=1)  # each starts with "no filter"
    header = struct.pack(">II5B", columns, rows, 8, 2, 0, 0, 0)  # 8 bits each of red, green, blue
    file = b"\x89PNG\r\n\x1a\n"
    for chunk in b"IHDR" + header, b"IDAT" + zlib.compress(lines.tobytes(), 1), b"IEND":
        file += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return base64.b64encode(file).decode()
