"""Check a gradient against the slopes that the loss really has."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import as_count, as_numbers, as_scores, as_setting
from .slopes import (
    FLOAT64,
    RESOLUTION,
    Line,
    Slope,
    best_slope,
    measure_rounding,
    refutes,
    with_error,
)

Objective = Callable[[np.ndarray], tuple[Any, ArrayLike]]
FEW_DIGITS = "the loss has too few digits. Compute it in float64, and fix any random seed"


@dataclass(frozen=True, repr=False)
class GradientCheck:
    """What :func:`~softmax_utils.gradient_check` found. It is true if the check passed.

    Attributes:
        passed (bool): Whether the entries that were checked agree with the measured slopes.
        message (str): The verdict in words. It is also what the object prints as.
        kinks (int): How many of the entries checked lie on a kink. A failure ends the count, and
            it is 0 if there is no verdict.
        conclusive (bool): False if there is no verdict, because the loss is not finite, ignores
            ``W`` or has too few digits. ``passed`` is then False too.
    """

    passed: bool
    message: str
    kinks: int
    conclusive: bool = True

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


@np.errstate(all="ignore")
def gradient_check(
    function: Objective,
    W: ArrayLike,
    *,
    step: float = 1e-5,
    tolerance: float = 1e-6,
    entries: int = 200,
    seed: int = 0,
) -> GradientCheck:
    r"""Compare a gradient with central differences.

    .. math:: \frac{\partial J}{\partial w} \approx \frac{J(w + h) - J(w - h)}{2h}

    Too long a step meets the loss's bends, and too short a step its rounding. Both errors are
    measured, and an entry in doubt is tried with other steps. On a kink, any value between the
    slopes on its two sides is right. If the slopes cannot be measured to a thousandth of the
    largest, as may happen in float32, the result neither passes nor fails, and says so.

    Args:
        function: Takes float64 weights and returns ``(loss, gradient)``.
        W: The weights to check at, of any shape and real dtype.
        step: The first h to try, for a weight of size up to 1; it grows with larger weights.
        tolerance: The error allowed, relative to each slope, on top of the measurement's own.
        entries: How many entries to check. A larger ``W`` is sampled at random. The sample
            starts with the gradient's largest entry, then the last and the first, where the biases
            usually are.
        seed: Fixes that sample.

    Returns:
        A :class:`~softmax_utils.gradients.GradientCheck`, which is true if the check passed.

    Examples:
        >>> gradient_check(lambda w: ((w**2).sum(), 2 * w), [1, 2, 3])
        Gradient check passed: 3 entries agree.
        >>> gradient_check(lambda w: ((w**2).sum(), w), [3])
        Gradient check failed at entry (0,): the gradient says 3, but the measured slope is 6.
    """
    W, rng = as_numbers(W, "W").astype(np.float64), np.random.default_rng(seed)
    if not (as_setting(step, "step") and as_count(entries, "entries") and W.size):
        raise ValueError("step must be positive, and W must not be empty")
    loss, gradient = _evaluate(function, W)
    if not np.isfinite(loss):
        return _undecided(f"the loss is {loss}")
    sizes, largest = np.maximum(1, abs(W)), abs(gradient[np.isfinite(gradient)]).max(initial=0)
    # First move all the weights at once, far enough to change the loss, and measure its rounding.
    probe = _line(function, W, np.copysign(sizes, W) * rng.uniform(0.5, 1, W.shape))
    width = next((t for t in (0.01, -0.01, 1, -1, 100) if abs(probe(t) - loss) > 0), 0)
    if not width and (largest or abs(loss) > 1000):
        return _undecided(f"the loss stays at {loss:g}; it ignores W, or has too few digits")
    rounding, eps = measure_rounding(probe, width)
    if eps > 1e-4:  # as in float16
        return _undecided(FEW_DIGITS)
    gradient_rounding = 4 * max(eps * largest, np.spacing(largest))

    def central_difference(J: Line, h: float) -> Slope:
        return with_error((J(h) - J(-h)) / (2 * h), J, h, rounding, eps)

    # Put first the entries that must not be missed. A NaN counts as the largest.
    positions = np.r_[abs(gradient).argmax(), W.size - 1, 0, rng.permutation(W.size)[:entries]]
    error, scale, kinks = 0.0, 0.0, 0
    for position in (chosen := sorted(list(dict.fromkeys(positions))[:entries])):
        index, direction = tuple(map(int, np.unravel_index(position, W.shape))), np.zeros(W.shape)
        direction[index] = 1
        steps = [step * sizes[index], *np.geomspace(sizes.max() / 10, sizes[index] / 1e13, 25)]
        J = _line(function, W, direction)
        slope = best_slope(partial(central_difference, J), steps, rounding, tolerance * largest)
        miss = slope.miss(gradient[index]) - tolerance * abs(slope.value)
        # The errors are only estimates, so a failure must be well beyond them.
        if miss > 5 * (slope.error + gradient_rounding) or not np.isfinite(gradient[index]):
            # Rounding forces long steps, and those blur the kinks of a hinge or a ReLU.
            short = np.fmin(20 * rounding / miss, max(step, abs(W).max() / 100 or 0.001))
            if eps > FLOAT64 and not refutes(J, short, rounding, gradient[index]):
                error = np.inf
                continue
            says = f"the gradient says {gradient[index]:.6g}, but the measured slope is"
            message = f"Gradient check failed at entry {index}: {says} {slope.value:.6g}."
            return GradientCheck(False, message, kinks)
        error, scale = max(error, slope.error, miss), max(scale, abs(slope.value) + slope.kink)
        kinks += bool(slope.kink)

    # At a minimum or on a plateau there is no slope to compare with, so look further away.
    nearby = scale or abs(probe(width) - loss) / abs(width or 1) * (eps < FLOAT64)
    if not error <= max(RESOLUTION * nearby, 1e-8 * min(1, abs(loss))):
        close = f"the entries agree to {error:.1g}, but " * bool(error < 0.1 * scale)
        return _undecided(close + FEW_DIGITS)
    count = f"{len(chosen)}" + f" of {W.size:,}" * (len(chosen) < W.size)
    notes = f" to {error:.1g}, as far as the loss's digits go" * bool(error > 1e-5 * scale > 0)
    notes += f", {kinks} of them at a kink" * bool(kinks)
    return GradientCheck(True, f"Gradient check passed: {count} entries agree{notes}.", kinks)


def _undecided(reason: str) -> GradientCheck:
    return GradientCheck(False, f"Gradient check cannot judge: {reason}.", 0, conclusive=False)


def _evaluate(function: Objective, W: np.ndarray) -> tuple[float, np.ndarray]:
    result = function(W.copy())
    if not isinstance(result, tuple | list) or len(result) != 2 or prod(np.shape(result[0])) != 1:
        raise ValueError("the function must return (loss, gradient), with one number as the loss")
    if (gradient := as_scores(np.array(result[1]))).shape != W.shape:
        raise ValueError(f"the gradient has shape {gradient.shape}, but W has shape {W.shape}")
    loss = result[0] if hasattr(result[0], "item") else np.asarray(result[0])
    return float(loss.item()), gradient


def _line(function: Objective, W: np.ndarray, direction: np.ndarray) -> Line:
    @cache
    def loss(distance: float) -> float:
        try:
            return _evaluate(function, W + distance * direction)[0]
        except (ValueError, ArithmeticError):  # outside the loss's domain, so of no use
            return np.nan

    return loss
