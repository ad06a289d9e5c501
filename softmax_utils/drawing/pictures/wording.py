"""A figure's data in words, for its alt text."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..marks.charts import listed, number

SPOKEN = {r"^\top": " transposed", "^": " to the power ", "_": " "}


def in_words(label: str) -> str:
    """A label without the marks that typeset its mathematics."""

    def spoken(formula: re.Match[str]) -> str:
        text = formula[1]
        for mark, words in SPOKEN.items():
            text = text.replace(mark, words)
        return re.sub(r"[\\{}]", "", text)

    return re.sub(r"\$([^$]+)\$", spoken, label).replace("\n", " ")


def course(x: ArrayLike, y: ArrayLike) -> str:
    """Where a curve starts and ends, and its highest and lowest points if they lie between."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    if not np.isfinite(y).any():
        return "no values"
    places = sorted({0, int(np.nanargmin(y)), int(np.nanargmax(y)), len(y) - 1})
    return ", then ".join(f"{number(y[i], '{:.3g}')} at {number(x[i], '{:.4g}')}" for i in places)


def pairs(names: Sequence[object], values: ArrayLike, form: str = "{:.2f}") -> str:
    named = zip(names, np.ravel(values), strict=True)
    return "; ".join(f"{name}, {number(value, form)}" for name, value in named)


def table(rows: Sequence[str], columns: Sequence[str], values: ArrayLike, form: str) -> str:
    """Row by row, after the names of the columns if they have any."""
    lines = [
        f"{name or f'row {i}'} has {listed(row, form)}"
        for i, (name, row) in enumerate(zip(rows, np.asarray(values), strict=True))
    ]
    if any(columns):
        lines.insert(0, f"the columns are {', '.join(map(str, columns))}")
    return "; ".join(lines)
