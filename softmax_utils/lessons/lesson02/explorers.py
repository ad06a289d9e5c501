from typing import Any

import numpy as np

from ...drawing.marks import colours as c
from ...drawing.marks.charts import (
    bar_panel,
    bars,
    cells,
    class_names,
    grid_panel,
    listed,
    note,
    number,
)
from ...drawing.marks.kinds import Dots, Panel
from ...drawing.sliders.controls import Control
from ...drawing.sliders.explorer import Explorer, Frame
from ...maths.probabilities import softmax
from ..shared.marks import exp_zones

DTYPE = Control("Type of float", "float32", ["float16", "float32", "float64"], "stops")


@np.errstate(all="ignore")
def _unprotected(scores: np.ndarray) -> np.ndarray:
    """The formula as it is written on paper, here so that it can be seen to fail."""
    return np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)


def _stretched(scores: Any) -> Any:
    """An axis that is linear near 0 and logarithmic far from it."""
    return np.arcsinh(np.asarray(scores, float) / 10)


def offset_and_dtype() -> Explorer:
    """The plain and the shifted formula on the scores [1, 2, 3] plus an offset.

    Controls: ``offset`` (-1,000 to 1,000, at first 0); ``dtype`` (``"float16"``, ``"float32"`` or
    ``"float64"``, at first ``"float32"``).
    """
    below = [-1000, -750, -746, -700, -300, -110, -105, -100, -50, -21, -19, -10, -5]
    offsets = [*below, 0, 5, 8, 9, 20, 50, 85, 86, 300, 700, 707, 1000]
    zones = [(0.14, "underflow"), (0.5, "usable"), (0.87, "overflow")]
    line = Panel(
        (_stretched(-1500), _stretched(1500)),
        (-0.5, 2.1),
        "What exp is given",
        "score (stretched near 0)",
        xticks={_stretched(f): number(f, "{:g}") for f in (-1000, -100, 0, 100, 1000)},
        yticks={1: "plain", 0: "shifted"},
        fixed=[note(name, x, 0.88, size=9) for x, name in zones],
        width=1.7,
    )
    formulas = ["Plain formula", "Shifted formula"]
    return Explorer(
        about="Scores between zones of underflow and overflow, and two formulas' probabilities.",
        controls={"offset": Control("Offset", 0, offsets), "dtype": DTYPE},
        panels=[line, *(bar_panel("012", title, "probability", x="class") for title in formulas)],
        draw=_plain_and_shifted,
        cases={f"float32, offset {number(at, '{:g}')}": {"offset": at} for at in (85, 86, -105)},
        compared=[1, 2],
    )


def _plain_and_shifted(offset: float, dtype: str) -> Frame:
    f, info = (np.array([1, 2, 3]) + offset).astype(dtype), np.finfo(dtype)
    low, high = np.log(float(info.smallest_subnormal)) - np.log(2), np.log(float(info.max))
    line = exp_zones(_stretched([-1500, low, high, 1500]), (-0.5, 1.5))
    for k, score in enumerate(f):
        heights = np.array([1, 0]) + 0.2 * (1 - k)
        line.append(Dots(_stretched([score, score - f.max()]), heights, c.CLASSES[k]))
    plain, shifted = _unprotected(f), softmax(f)
    said = f"The plain formula gives {listed(plain)}, and the shifted one {listed(shifted)}."
    return Frame([line, bars(plain, (0, 1.14)), bars(shifted, (0, 1.14))], said)


def drifting_rows() -> Explorer:
    """Two rows that move apart, under one maximum for the batch and one for each row.

    Controls: ``gap`` (0 to 1,000, at first 0); ``dtype`` (``"float16"``, ``"float32"`` or
    ``"float64"``, at first ``"float32"``).
    """
    gaps = [0, 5, 10, 15, 17, 20, 50, 90, 100, 102, 103, 110, 300, 700, 740, 743, 745, 750, 1000]
    titles = ["Scores", "The batch's maximum", "Each row's maximum"]
    return Explorer(
        about="Two rows of scores, and their probabilities after each kind of shift.",
        controls={"gap": Control("Gap between rows", 0, gaps), "dtype": DTYPE},
        panels=[
            grid_panel(["row 0", "row 1"], class_names(2), title=t, height=1.9) for t in titles
        ],
        draw=_two_maxima,
        cases={f"float32, gap {gap}": {"gap": gap} for gap in (50, 102, 110)},
        compared=[1, 2],
    )


def _two_maxima(gap: float, dtype: str) -> Frame:
    F = np.array([[0, 1], [gap, gap + 1]], dtype)
    by_batch, by_row = _unprotected(F - F.max()), softmax(F)
    return Frame(
        [
            cells(F, (-1500, 1500), "{:g}"),
            *(cells(P, (0, 1), "{:.4f}") for P in (by_batch, by_row)),
        ],
        f"Row 0 gets {listed(by_batch[0], '{:.4f}')} with the batch's maximum, "
        f"and {listed(by_row[0], '{:.4f}')} with its own.",
    )
