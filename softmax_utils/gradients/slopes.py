"""Measure the slopes of a loss, and how far each measurement can be trusted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Line = Callable[[float], float]  # the loss, at a distance from the weights along some line
FLOAT64 = 1e-10  # a loss whose epsilon is below this was computed in float64
RESOLUTION = 1e-3  # a pass needs slopes measured to this share of the largest


class Slope(NamedTuple):
    value: float
    error: float  # from the loss's bends and its rounding
    kink: float  # how far the slopes on either side lie from the value; 0 if the loss is smooth

    def doubt(self) -> float:
        return self.error + RESOLUTION * self.kink  # a shorter step may show that it is no kink

    def miss(self, claim: float) -> float:
        return abs(claim - self.value) - self.kink


def with_error(slope: float, J: Line, h: float, rounding: float, eps: float) -> Slope:
    """Judge a central difference of step h, by comparing it with one of twice that step."""
    longer = (J(2 * h) - J(-2 * h)) / (4 * h)
    error = abs(slope - longer) + 2 * max(rounding, eps * abs(J(h))) / h
    # The slopes on the two sides close up in proportion to the step, except at a kink. Only
    # float64 has the digits to tell that from a sharp bend.
    gap, longer_gap = ((J(t) - 2 * J(0) + J(-t)) / t for t in (h, 2 * h))
    kink = abs(gap - longer_gap / 2)
    is_kink = kink > 10 * error and eps < FLOAT64
    return Slope(slope, error, kink) if is_kink else Slope(slope, error + kink, 0)


def refutes(J: Line, h: float, rounding: float, claim: float) -> bool:
    """Is the claim outside the slopes on both sides? That holds even if the step spans kinks."""
    sides = [(J(t) - J(0)) / t for t in (-2 * h, -h, h, 2 * h)]
    margin = np.ptp(sides) + 4 * rounding / h
    return not min(sides) - margin <= claim <= max(sides) + margin


def best_slope(
    measure: Callable[[float], Slope], steps: list[float], rounding: float, enough: float
) -> Slope:
    """The most certain measurement that no shorter step contradicts."""
    tried: dict[float, Slope] = {}
    best = unknown = Slope(np.nan, np.inf, 0)

    def holds(h: float) -> bool:
        own, shorter = tried[h], (slope for step, slope in tried.items() if step < h)
        return not any(own.miss(s.value) > own.error + s.error + s.kink for s in shorter)

    for h in steps:
        if best.doubt() > max(enough, rounding / h / 10):
            tried[h] = measure(h)
            best = min([unknown, *(tried[h] for h in tried if holds(h))], key=Slope.doubt)
    return best


def measure_rounding(J: Line, width: float) -> tuple[float, float]:
    """The loss's rounding error nearby, and that error as a share of the loss: its epsilon."""

    def size(reach: float) -> float:
        return max(abs(J(0)), abs(J(reach)), abs(J(-reach))) or 1

    wider = 100 * width  # a coarse part may not change at all nearby
    near, far = _stair(J, width), _stair(J, wider)
    return near, max(near / size(width), far / size(wider))


def _stair(J: Line, width: float) -> float:
    """A rounded loss is a staircase. Bisect towards one of its stairs, and measure that."""

    def climb(start: float, h: float) -> float:  # less that of any part with more digits
        middle = start + h / 2
        return abs(J(start + h) - J(start) - 1e6 * (J(middle + h / 1e6) - J(middle)))

    start, stairs = 0.0, []
    for h in width / 2.0 ** np.arange(1, 50):
        stairs.append(abs(J(start) - 2 * J(start + h) + J(start + 2 * h)))
        start += h * (climb(start + h, h) > climb(start, h))
    return max(*stairs[-8:], abs(J(0)) * 2.0**-52)
