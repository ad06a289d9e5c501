"""Figures for lesson 02: where floating point gives way."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from . import style as s
from .picture import Picture, own_style


def _exp_limits(dtype: str) -> tuple[float, float]:
    """The scores below which exp rounds to 0, and above which it overflows."""
    info = np.finfo(dtype)
    return np.log(float(info.smallest_subnormal)) - np.log(2), np.log(float(info.max))


def _zones(ax: Axes, row: float, low: float, high: float, height: float) -> None:
    left, right = ax.get_xlim()
    spans = [(left, low - left), (low, high - low), (high, right - high)]
    ax.broken_barh(spans, (row - height / 2, height), color=[s.PALE, "#CFC4E6", "#F3C6A5"], lw=0)


@own_style
def exp_ranges(limits: Mapping[str, tuple[float, float]]) -> Picture:
    """For each dtype, the scores whose exponential is neither 0 nor inf."""
    picture, ax = s.panels("The range of scores that exp can take in each type of float.", 1, 2.4)
    s.label(ax, x="score $f$", xlim=(-1000, 1000), ylim=(len(limits) - 0.5, -1.1))
    ax.set_yticks(range(len(limits)), list(limits))
    for row, (low, high) in enumerate(limits.values()):
        _zones(ax, row, low, high, 0.75)
        ax.text(low - 12, row, s.number(low, "{:.2f}"), ha="right", va="center")
        ax.text(high + 12, row, f"{high:.2f}", va="center")
    for x, text in [
        (0.12, "$e^f$ underflows to 0"),
        (0.5, "usable"),
        (0.88, "$e^f$ overflows to inf"),
    ]:
        s.note(ax, text, x, 0.96, parse_math=True)
    return picture


@own_style
def plain_and_shifted(scores: np.ndarray, plain: np.ndarray, shifted: np.ndarray) -> Picture:
    """Where the scores lie in their dtype's range, and what each formula makes of them."""
    alt = "Scores on a line with underflow and overflow zones, and both formulas' probabilities."
    picture, axes = s.panels(alt, 3, 2.8, width_ratios=[1.7, 1, 1])
    line = axes[0]
    s.label(line, "What exp is given", x="score (stretched near 0)", ylim=(-0.5, 2.1))
    line.set_xscale("symlog", linthresh=10, linscale=0.4)
    line.set_xlim(-1500, 1500)
    line.set_xticks([-1000, -100, 0, 100, 1000], ["−1000", "−100", "0", "100", "1000"])
    line.set_yticks([1, 0], ["plain", "shifted"])
    for x, text in [(0.14, "underflow"), (0.5, "usable"), (0.87, "overflow")]:
        s.note(line, text, x, 0.92, fontsize=9)
    s.bar_axes(axes[1], "012", "Plain formula", "probability")
    s.bar_axes(axes[2], "012", "Shifted formula")
    for ax in axes[1:]:
        ax.set_xlabel("class")

    def draw(scores: np.ndarray, plain: np.ndarray, shifted: np.ndarray) -> None:
        _zones(line, 0.5, *_exp_limits(scores.dtype.name), 2)
        for k, score in enumerate(scores.astype(float)):
            heights = np.array([1, 0]) + 0.2 * (1 - k)
            s.dots(line, [score, score - float(scores.max())], heights, s.CLASSES[k], mec="white")
        s.bars(axes[1], plain)
        s.bars(axes[2], shifted)

    return picture.live(draw, scores, plain, shifted)


@own_style
def two_maxima(scores: np.ndarray, by_batch: np.ndarray, by_row: np.ndarray) -> Picture:
    """A batch of two rows, and its softmax after each kind of shift."""
    alt = "Two rows of scores, and their probabilities under a batch maximum and under row maxima."
    picture, axes = s.panels(alt, 3, 2.0)
    titles = ["Scores", "One maximum for the batch", "One maximum for each row"]
    for ax, title in zip(axes, titles, strict=True):
        s.grid_axes(ax, ["row 0", "row 1"], s.class_names(2), title=title)

    def draw(scores: np.ndarray, by_batch: np.ndarray, by_row: np.ndarray) -> None:
        s.cells(axes[0], scores, (-1500, 1500), "{:.0f}")
        s.cells(axes[1], by_batch, (0, 1), "{:.4f}")
        s.cells(axes[2], by_row, (0, 1), "{:.4f}")

    return picture.live(draw, scores, by_batch, by_row)


@own_style
def smooth_maximum(f: np.ndarray, logsumexp: np.ndarray) -> Picture:
    """Log-sum-exp of the pair (f, 0) beside its maximum."""
    picture, ax = s.panels("Log-sum-exp runs just above the maximum and rounds off its corner.")
    s.curves(
        ax, f, {"LSE$(f_0, 0)$": logsumexp, "max$(f_0, 0)$": np.maximum(f, 0)}, [s.SOFTMAX, s.GREY]
    )
    s.label(ax, x="score $f_0$", y="value")
    s.legend(picture)
    return picture


@own_style
def log_softmax_errors(leads: np.ndarray, errors: Mapping[str, np.ndarray]) -> Picture:
    """Each version's relative errors, (N, 2), for the leading and the trailing class."""
    alt = "Relative errors of three log-softmax versions; only the log1p one stays near rounding."
    picture, axes = s.panels(alt, 2, 3.2, sharey=True)
    for k, (ax, title) in enumerate(zip(axes, ["Leading class", "Trailing class"], strict=True)):
        shown = {
            name: np.clip(np.nan_to_num(e[:, k], nan=1), 1e-17, 1) for name, e in errors.items()
        }
        s.curves(ax, leads, shown, [s.BROKEN, s.INK, s.SOFTMAX])
        ax.lines[-1].set_linestyle("-")
        ax.lines[0].set(lw=4, alpha=0.6)
        s.label(ax, title, "lead", "" if k else "relative error", xscale="log", yscale="log")
    axes[0].set_yticks(
        [1e-16, 1e-12, 1e-8, 1e-4, 1],
        ["$10^{-16}$", "$10^{-12}$", "$10^{-8}$", "$10^{-4}$", "1 or more"],
    )
    s.legend(picture)
    return picture
