"""Check a gradient against the slopes that the loss really has."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_count, as_numbers, as_setting

Objective = Callable[[np.ndarray], tuple[Any, ArrayLike]]
RESOLUTION = 1e-3  # for a pass, rounding may hide at most this share of the largest slope
CLOSE = 1e-10  # a step that float64 can see, and float32 cannot
FEW_DIGITS = "the loss has too few digits; compute it in float64, and fix any random seed"


@dataclass(frozen=True, repr=False)
class GradientCheck:
    """What :func:`~softmax_utils.gradient_check` found. It is true if the check passed.

    Attributes:
        passed (bool): Whether the entries that were checked agree with the measured slopes.
        message (str): The verdict in words. It is also what the object prints as.
        kinks (int): How many entries agree only because they lie on a kink.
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

    A difference misleads if the loss bends sharply within the step, so an entry that disagrees is
    measured again with shorter steps. If the slopes on its two sides stay apart, it lies on a kink,
    and any value between them is right. A loss with too few digits, as in float32, gets no verdict.

    Args:
        function: Takes float64 weights and returns ``(loss, gradient)``.
        W: The weights to check at, of any shape and real dtype.
        step: The first h to try. It grows with weights above 1, and with a loss above 100.
        tolerance: The error allowed, relative to each slope, on top of the loss's rounding.
        entries: How many entries to check. A larger ``W`` is sampled at random, starting with the
            gradient's largest entry, and the last and the first, where the biases usually are.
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
    sizes, rounding = np.maximum(1, abs(W)), 16 * np.finfo(float).eps * max(1, abs(loss))
    along = partial(_loss_at, function, W, np.copysign(sizes, W) * rng.uniform(0.5, 1, W.shape))
    length = next((t for t in (0.01, 1) if along(t) != loss), 0)  # far enough to move the loss
    if loss and not length:
        return _undecided(f"the loss stays at {loss:g}. Either it ignores W, or {FEW_DIGITS}")
    if length and _is_rounded(along, length, rounding):
        return _undecided(FEW_DIGITS)

    longer = int(np.log10(max(1, abs(loss))) / 2)  # a large loss has coarse digits
    positions = np.r_[abs(gradient).argmax(), W.size - 1, 0, rng.permutation(W.size)[:entries]]
    chosen = sorted(list(dict.fromkeys(positions))[:entries])
    kinks, largest, blur = 0, 0.0, 0.0  # blur is how much of a slope the rounding could hide
    for position in chosen:
        index, unit = tuple(map(int, np.unravel_index(position, W.shape))), np.zeros(W.shape)
        unit[index], claimed, earlier, earlier_gap = 1, gradient[index], np.nan, np.nan
        J = partial(_loss_at, function, W, unit)
        for h in step * sizes[index] * 10.0 ** np.arange(longer, -6, -1):
            left, right = (loss - J(-h)) / h, (J(h) - loss) / h
            measured, gap = (left + right) / 2, abs(right - left)
            miss, allowed = abs(claimed - measured), tolerance * abs(measured) + rounding / h
            is_steady = abs(earlier - measured) <= allowed
            on_kink = gap > allowed and gap > earlier_gap / 2  # a smooth curve's gap would close
            if miss <= allowed or (is_steady and not on_kink):
                break
            earlier, earlier_gap = measured, gap
        if miss <= allowed:
            largest, blur = max(largest, abs(left), abs(right)), max(blur, rounding / h)
        elif on_kink and miss <= gap / 2 + allowed:
            largest, kinks = max(largest, abs(left), abs(right)), kinks + 1
        else:
            far = (J(0.1) - J(-0.1)) / 0.2  # a rounded part of the loss may show only over this
            is_rounded = abs(claimed - far) < min(miss / 2, RESOLUTION) or left == right == 0 != far
            if (is_steady and not is_rounded) or not np.isfinite(claimed):
                says = f"the gradient says {claimed:.6g}, but the measured slope is {measured:.6g}"
                message = f"Gradient check failed at entry {index}: {says}."
                return GradientCheck(False, message, kinks)
            blur = np.inf
    if blur > RESOLUTION * largest and (loss or gradient.any()):  # a satisfied hinge is all 0
        return _undecided(f"for slopes so small, {FEW_DIGITS}. Or try other weights")
    count = f"{len(chosen)} of {W.size:,}" if len(chosen) < W.size else W.size
    note = f", {kinks} of them at a kink" if kinks else ""
    return GradientCheck(True, f"Gradient check passed: {count} entries agree{note}.", kinks)


def _is_rounded(along: Callable[[float], float], length: float, rounding: float) -> bool:
    """From close up, a loss with few digits is a staircase. Its slope there either jumps about, or
    is that of the flat stairs, and so does not add up to the rise over the whole length."""
    places = np.linspace(0, length, 9)
    losses = np.array([[along(t + k * CLOSE) for k in (1, 2, 3)] for t in places])
    slopes, next_slopes = np.diff(losses).T / CLOSE
    jumps = abs(slopes - next_slopes).max() > abs(slopes).max() / 100 + rounding / CLOSE
    miss = abs(losses[-1, 0] - losses[0, 0] - np.trapezoid(slopes, places)) / length
    is_float32 = np.ptp(losses) > 0 and np.array_equal(losses, losses.astype(np.float32))
    return bool(is_float32 or jumps or miss > abs(np.diff(slopes, 2)).sum() + rounding / CLOSE)


def _undecided(reason: str) -> GradientCheck:
    return GradientCheck(False, f"Gradient check cannot judge: {reason}.", 0, conclusive=False)


def _evaluate(function: Objective, W: np.ndarray) -> tuple[float, np.ndarray]:
    result = function(W.copy())
    if not isinstance(result, tuple | list) or len(result) != 2 or prod(np.shape(result[0])) != 1:
        raise ValueError("the function must return (loss, gradient), with one number as the loss")
    if (gradient := as_numbers(result[1], "the gradient").astype(float)).shape != W.shape:
        raise ValueError(f"the gradient has shape {gradient.shape}, but W has shape {W.shape}")
    loss = result[0].item() if hasattr(result[0], "item") else result[0]  # it may be a tensor
    return float(as_numbers(loss, "the loss").item()), gradient


def _loss_at(function: Objective, W: np.ndarray, direction: np.ndarray, distance: float) -> float:
    try:
        return _evaluate(function, W + distance * direction)[0]
    except (ValueError, ArithmeticError):  # the step left the loss's domain
        return np.nan
