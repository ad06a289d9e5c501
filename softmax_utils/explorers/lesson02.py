"""Explorers for lesson 02: where floating point gives way."""

import numpy as np

from ..plots import lesson02 as plots
from ..probabilities import softmax
from .base import Explorer
from .controls import ladder, menu


@np.errstate(all="ignore")
def _unprotected(scores: np.ndarray) -> np.ndarray:
    """The formula as it is written on paper, here so that it can be seen to fail."""
    return np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)


def offset_and_dtype() -> Explorer:
    """The plain and the shifted formula on the scores [1, 2, 3] plus an offset."""

    def compute(offset: float, dtype: str) -> tuple[np.ndarray, ...]:
        f = (np.array([1, 2, 3]) + offset).astype(dtype)
        return f, _unprotected(f), softmax(f)

    below = [-1000, -750, -746, -700, -300, -110, -105, -100, -50, -21, -19, -10, -5]
    offsets = [*below, 0, 5, 8, 9, 20, 50, 85, 86, 300, 700, 707, 1000]
    dtype = menu("Type of float", ["float32", "float16", "float64"])
    return Explorer(
        plots.plain_and_shifted, compute, offset=ladder("Offset", 86, offsets), dtype=dtype
    )


def drifting_rows() -> Explorer:
    """Two rows that move apart, under one maximum for the batch and one for each row."""

    def compute(gap: float, dtype: str) -> tuple[np.ndarray, ...]:
        F = np.array([[0, 1], [gap, gap + 1]], dtype)
        return F, _unprotected(F - F.max()), softmax(F)

    gaps = [0, 5, 10, 15, 17, 20, 50, 90, 100, 102, 103, 110, 300, 700, 740, 743, 745, 750, 1000]
    dtype = menu("Type of float", ["float32", "float16", "float64"])
    return Explorer(
        plots.two_maxima, compute, gap=ladder("Gap between rows", 102, gaps), dtype=dtype
    )
