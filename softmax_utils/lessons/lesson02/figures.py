from collections.abc import Mapping

import numpy as np

from ...drawing.marks import charts, colours as c
from ...drawing.pictures import style as s
from ...drawing.pictures.paint import paint
from ...drawing.pictures.picture import Picture, is_narrow
from ..shared.marks import exp_zones


def exp_ranges(limits: Mapping[str, tuple[float, float]]) -> Picture:
    """For each dtype, the scores whose exponential is neither 0 nor inf.

    Args:
        limits: The lowest and the highest such score, by the dtype's name.
    """
    picture, ax = s.panels("The range of scores that exp can take in each type of float.", 1, 2.4)
    reach, top = (1400, -1.5) if is_narrow() else (1000, -1.1)
    s.label(ax, x="score $f$", xlim=(-reach, reach), ylim=(len(limits) - 0.5, top))
    ax.set_yticks(range(len(limits)), list(limits))
    for row, (low, high) in enumerate(limits.values()):
        paint(ax, exp_zones((-reach, low, high, reach), (row - 0.375, row + 0.375)))
        ax.text(low - 12, row, charts.number(low, "{:.2f}"), ha="right", va="center")
        ax.text(high + 12, row, f"{high:.2f}", va="center")
        picture.tell(list(limits)[row], f"from {charts.number(low)} to {high:.2f}")
    gap = "\n" if is_narrow() else " "
    for x, text in [
        (0.15, f"$e^f$ underflows{gap}to 0"),
        (0.5, "usable"),
        (0.85, f"$e^f$ overflows{gap}to inf"),
    ]:
        ax.text(x, 0.96, text, transform=ax.transAxes, ha="center", va="top", size=9.5)
    return picture


def smooth_maximum(f: np.ndarray, logsumexp: np.ndarray) -> Picture:
    """Log-sum-exp of the pair (f, 0) beside its maximum.

    Args:
        f: The first score of each pair, (N,).
        logsumexp: The log-sum-exp of each pair, (N,).
    """
    picture, ax = s.panels("Log-sum-exp runs just above the maximum and rounds off its corner.")
    s.curves(
        ax, f, {"LSE$(f_0, 0)$": logsumexp, "max$(f_0, 0)$": np.maximum(f, 0)}, [c.SOFTMAX, c.GREY]
    )
    s.label(ax, x="score $f_0$", y="value")
    s.legend(picture)
    return picture


def log_softmax_errors(leads: np.ndarray, errors: Mapping[str, np.ndarray]) -> Picture:
    """Each version's relative errors, for the leading and the trailing class.

    Args:
        leads: How far the leading class is ahead, (N,), above 0.
        errors: Relative errors, (N, 2), by the version's name. Column 0 is the leading class.
    """
    alt = "Relative errors of three log-softmax versions; only the log1p one stays near rounding."
    picture, axes = s.panels(alt, 2, 3.2, sharey=True)
    for k, (ax, title) in enumerate(zip(axes, ["Leading class", "Trailing class"], strict=True)):
        shown = {
            name: np.clip(np.nan_to_num(e[:, k], nan=1), 1e-17, 1) for name, e in errors.items()
        }
        s.curves(ax, leads, shown, [c.BROKEN, c.INK, c.SOFTMAX])
        ax.lines[-1].set_linestyle("-")
        ax.lines[0].set(lw=4, alpha=0.6)
        s.label(ax, title, "lead", "relative error", shared=True, xscale="log", yscale="log")
    axes[0].set_yticks(
        [1e-16, 1e-12, 1e-8, 1e-4, 1],
        ["$10^{-16}$", "$10^{-12}$", "$10^{-8}$", "$10^{-4}$", "1 or more"],
    )
    s.legend(picture)
    return picture
