"""Explorers for lesson 01: what softmax does."""

import numpy as np

from ..plots import lesson01 as plots
from ..probabilities import softmax
from .base import Explorer
from .controls import TEMPERATURES, ladder, score_sliders


def scores_and_temperature() -> Explorer:
    """Softmax beside shares of the sum and argmax."""

    def compute(f0: float, f1: float, f2: float, temperature: float) -> tuple[np.ndarray, ...]:
        f = np.round([f0, f1, f2], 6)
        shares = f / f.sum() if abs(f.sum()) > 1e-9 else np.full(3, np.nan)
        return shares, softmax(f, temperature=temperature), softmax(f, temperature=0)

    temperature = ladder("Temperature", 1, TEMPERATURES)
    return Explorer(plots.three_rules, compute, **score_sliders(1, 2, 3), temperature=temperature)


def simplex() -> Explorer:
    """Three probabilities as a point in a triangle, and its path as the temperature changes."""

    def compute(f0: float, f1: float, f2: float, temperature: float) -> tuple[np.ndarray, ...]:
        f = np.round([f0, f1, f2], 6)
        path = softmax(np.geomspace(0.01, 100, 80)[:, None] * f)
        return softmax(f, temperature=temperature), path

    temperature = ladder("Temperature", 1, TEMPERATURES)
    return Explorer(plots.simplex, compute, **score_sliders(1, 0.5, -1), temperature=temperature)
