"""The two pictures of an explorer: the background of its live frames, and its still."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from ..marks.kinds import Mark, Panel
from ..marks.svg import Layout
from .paint import paint, prepare, tidy
from .picture import DPI, SHOWN_WIDTH, Picture, own_style
from .style import legend

TITLE = 0.3  # inches, for a case's title or the legend


@own_style
def background(panels: Sequence[Panel]) -> tuple[bytes, Layout]:
    """A PNG of all that is fixed, and where each panel lies in it."""
    picture = Picture("", _height(_rows(panels)) + TITLE * _has_legend(panels))
    axes = _lay_out(picture, _rows(panels))
    if _has_legend(panels):
        legend(picture, *axes)
    png, height, zoom = picture.png(), picture.bbox.height, 100 / DPI
    boxes = [(b.x0, height - b.y1, b.width, b.height) for b in (ax.bbox for ax in axes)]
    shown = [(zoom * x, zoom * y, zoom * w, zoom * h) for x, y, w, h in boxes]
    return png, Layout(SHOWN_WIDTH, zoom * height, shown)


@own_style
def still(
    alt: str,
    panels: Sequence[Panel],
    cases: Mapping[str, Sequence[Sequence[Mark]]],
    side_by_side: bool,
) -> Picture:
    """Each case under its title: as a column of panels, or else as the whole explorer."""
    rows = [[panel] for panel in panels] if side_by_side else _rows(panels)
    squeeze = 0.85 if len(cases) > 1 and (len(rows) > 1 or not side_by_side) else 1
    height = (squeeze * _height(rows) + TITLE) * (1 if side_by_side else len(cases))
    picture = Picture(alt, height + TITLE * _has_legend(panels))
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
    runs = groupby(enumerate(panels), lambda pair: pair[0] if pair[1].alone else None)
    return [[panel for _, panel in run] for _, run in runs]


def _height(rows: list[list[Panel]]) -> float:
    return sum(row[0].height for row in rows)


def _has_legend(panels: Sequence[Panel]) -> bool:
    return any(getattr(mark, "name", "") for panel in panels for mark in panel.fixed)


def _lay_out(figure: FigureBase, rows: list[list[Panel]]) -> list[Axes]:
    grid = figure.add_gridspec(len(rows), height_ratios=[row[0].height for row in rows])
    axes = []
    for index, row in enumerate(rows):
        widths = [panel.width for panel in row]
        cells = grid[index].subgridspec(1, len(row), width_ratios=widths) if row[1:] else None
        for column, panel in enumerate(row):
            axes.append(figure.add_subplot(cells[column] if cells else grid[index]))
            tidy(axes[-1])
            prepare(axes[-1], panel)
    return axes
