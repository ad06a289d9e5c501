from collections.abc import Mapping
from textwrap import fill

import numpy as np

from ...drawing.marks import charts, colours as c
from ...drawing.pictures import style as s
from ...drawing.pictures.paint import paint, prepare
from ...drawing.pictures.picture import Picture, is_narrow
from ...drawing.pictures.wording import table


def refinements(
    objectives: Mapping[str, Mapping[str, float]],
    title: str = "Objective $J$ at the end of the run",
) -> Picture:
    """What each method, a row, reached on each table, a column. Lower is better.

    Args:
        objectives: A result of 0 or more, by the method's name, then by the table's.
        title: What the results measure.
    """
    picture, ax = s.panels("A grid of each method's result on each table.", height=3.3)
    tables = list(next(iter(objectives.values())))
    J = np.array([[row[table] for table in tables] for row in objectives.values()])
    methods = [f"+ {name}" if row else name for row, name in enumerate(objectives)]
    prepare(ax, charts.grid_panel(methods, tables, title=title, x="table"))
    best = J.min(axis=0)
    shortfall = (J - best) / np.where(J > 0, J - best / 2, 1)  # 0 at the best, 1 far from it
    paint(ax, charts.coloured_cells(J, c.shades(c.SHORTFALL, shortfall), "{:,.3f}"))
    for text, value in zip(ax.texts, J.flat, strict=True):
        if value >= 1000:  # its decimals would not fit
            text.set_text(f"{value:,.0f}")
    picture.tell(title, table(methods, tables, J, "{:,.3f}"))
    if is_narrow():
        ax.set_yticklabels([fill(method, 13) for method in methods])
    return picture


def principal_axes(Z: np.ndarray, axes: np.ndarray) -> Picture:
    """Two columns as a cloud of points with its principal axes, before and after turning it.

    Args:
        Z: Centred points, (N, 2).
        axes: A unit vector in each column, (2, 2).
    """
    picture, panels = s.panels("A thin diagonal cloud, turned to lie along one coordinate.", 2, 3.5)
    reach = 1.15 * np.linalg.norm(Z, axis=1).max()
    views = [("As given", "column", Z, axes), ("Turned", "axis", Z @ axes, np.eye(2))]
    for ax, (title, name, points, arrows) in zip(panels, views, strict=True):
        s.dots(ax, points[:, 0], points[:, 1], c.SOFTMAX, ms=2.5, alpha=0.4, mew=0, zorder=1)
        for k, tip in enumerate(0.6 * reach * arrows.T):
            ax.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "-|>", "shrinkA": 0})
            ax.text(*(1.3 * tip), f"axis {k}", ha="center", va="center", size=9.5)
        span = -reach, reach
        s.label(ax, title, f"{name} 0", f"{name} 1", xlim=span, ylim=span, aspect="equal")
        picture.tell(f"{title}, the standard deviations", charts.listed(points.std(axis=0)))
    return picture
