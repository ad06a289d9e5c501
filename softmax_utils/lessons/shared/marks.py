"""Marks that a fixed figure and an explorer have in common."""

from typing import Any

import numpy as np

from ...calibration import Reliability
from ...drawing.marks import colours as c
from ...drawing.marks.charts import Span, box, class_points, note
from ...drawing.marks.kinds import DOTTED, Dots, Line, Mark, Panel

REACH = 4.5  # of the lessons' clouds and spiral


def plane(title: str, X: np.ndarray, y: np.ndarray, K: int = 0, **more: Any) -> Panel:
    """Labelled points in the usual square or, if they would be lost in it, in their own range."""
    low, high = X.min(axis=0), X.max(axis=0)
    margin = 0.1 * np.where(high > low, high - low, 1 + abs(high))
    xlim, ylim = zip(low - margin, high + margin, strict=True)
    if abs(X).max() <= REACH and (high - low).min() > REACH / 2:
        xlim = ylim = -REACH, REACH
    return Panel(xlim, ylim, title, "feature 0", "feature 1", fixed=class_points(X, y, K), **more)


def exp_zones(edges: tuple[float, float, float, float], height: Span) -> list[Mark]:
    """Where exp underflows, is usable and overflows."""
    colours = [c.UNDERFLOW, c.USABLE, c.OVERFLOW]
    return [box((edges[i], edges[i + 1]), height, colour) for i, colour in enumerate(colours)]


def reliability_panel(title: str = "", **more: Any) -> Panel:
    diagonal = [Line([0, 1], [0, 1], c.GREY, 1.5, DOTTED)]
    spans = (0, 1.05), (-0.03, 1.05)
    return Panel(*spans, title, "confidence", "accuracy", fixed=diagonal, to_scale=True, **more)


def reliability_bins(table: Reliability, colour: str) -> list[Mark]:
    """A dot's area grows with its share of the examples."""
    marks: list[Mark] = []
    for confidence, accuracy, share in zip(*table, strict=True):
        marks.append(Line([confidence, confidence], [confidence, accuracy], colour, 1))
        marks.append(Dots(confidence, accuracy, colour, np.sqrt(12 + 400 * share)))
    return [*marks, note(f"ECE {table.error:.3f}", 0.98, 0.07, align="right")]
