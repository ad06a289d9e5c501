"""The two pictures of an explorer: the background of its live frames, and its still."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from ..marks.kinds import Mark, Panel
from ..marks.svg import Layout
from .paint import paint, prepare, tidy
from .picture import DPI, NARROW_WIDTH, WIDTH, Picture, is_narrow, own_style
from .style import STACKED, legend

TITLE = 0.3  # inches, for a case's title or the legend
SQUEEZE = 0.8  # how far a panel may shrink on a phone


@own_style
def background(panels: Sequence[Panel]) -> tuple[bytes, Layout]:
    """A PNG of all that is fixed, and where each panel lies in it."""
    picture = Picture("", _height(_rows(panels)) + (TITLE if _has_legend(panels) else 0))
    axes = _lay_out(picture, _rows(panels))
    if _has_legend(panels):
        legend(picture, *axes)
    png, height, zoom = picture.png(), picture.bbox.height, 100 / DPI
    boxes = [(b.x0, height - b.y1, b.width, b.height) for b in (ax.bbox for ax in axes)]
    shown = [(zoom * x, zoom * y, zoom * w, zoom * h) for x, y, w, h in boxes]
    return png, Layout(round(zoom * picture.bbox.width), zoom * height, shown)


@own_style
def still(
    alt: str,
    panels: Sequence[Panel],
    cases: Mapping[str, Sequence[Sequence[Mark]]],
    side_by_side: bool,
) -> Picture:
    """Each case under its title: as a column of panels, or else as the whole explorer."""
    if side_by_side and is_narrow():  # each case gets a row, and its panels the room they had
        side_by_side, rows = False, _wrapped([(panel, 1 / len(cases)) for panel in panels])
    else:
        rows = [[panel] for panel in panels] if side_by_side else _rows(panels)
    is_tall = len(cases) > 1 and (len(rows) > 1 or not side_by_side)
    squeeze = 0.85 if is_tall and not is_narrow() else 1
    height = (squeeze * _height(rows) + TITLE) * (1 if side_by_side else len(cases))
    picture = Picture(alt, height + (TITLE if _has_legend(panels) else 0))
    shape = (1, len(cases)) if side_by_side else (len(cases), 1)
    parts = picture.subfigures(*shape, squeeze=False).flat
    for part, (title, marks) in zip(parts, cases.items(), strict=True):
        part.suptitle(title, size=10.5, weight="bold")
        axes = _lay_out(part, rows)
        for ax, moving in zip(axes, marks, strict=True):
            paint(ax, moving)
    if _has_legend(panels):
        legend(picture, *axes)
    return picture


def _rows(panels: Sequence[Panel]) -> list[list[Panel]]:
    rows: list[list[Panel]] = []
    for panel in panels:
        if panel.new_row or not rows:
            rows.append([])
        rows[-1].append(panel)
    if not is_narrow():
        return rows
    shares = ([(p, p.width / sum(other.width for other in row)) for p in row] for row in rows)
    return [part for row in shares for part in _wrapped(row)]


def _wrapped(panels: list[tuple[Panel, float]]) -> list[list[Panel]]:
    """Rows that fit a phone, given the share of a desktop's width that each panel has."""
    rows: list[list[Panel]] = []
    room = 0.0
    for panel, share in panels:
        inches = SQUEEZE * share * WIDTH
        if inches > room:
            rows.append([])
            room = NARROW_WIDTH
        rows[-1].append(panel._replace(height=min(panel.height, STACKED)))
        room -= inches
    return rows


def _height(rows: list[list[Panel]]) -> float:
    return sum(row[0].height for row in rows)


def _has_legend(panels: Sequence[Panel]) -> bool:
    return any(getattr(mark, "name", "") for panel in panels for mark in panel.fixed)


def _lay_out(figure: FigureBase, rows: list[list[Panel]]) -> list[Axes]:
    heights, axes = [row[0].height for row in rows], []
    strips: Any = figure.subfigures(len(rows), height_ratios=heights) if rows[1:] else [figure]
    for strip, row in zip(strips, rows, strict=True):
        widths = [panel.width for panel in row]
        axes += list(strip.subplots(1, len(row), width_ratios=widths, squeeze=False).flat)
    for ax, panel in zip(axes, chain(*rows), strict=True):
        tidy(ax)
        prepare(ax, panel)
    return axes
