"""Marks for square images, given as rows of pixels, and of weights shaped like them."""

from collections.abc import Sequence
from math import ceil, isqrt

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from . import style as s
from .artists import Pixels


def _square(pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 1 and isqrt(pixels.size) ** 2 != pixels.size:
        raise ValueError(f"{pixels.size} numbers do not make a square image")
    return pixels.reshape(isqrt(pixels.size), -1) if pixels.ndim == 1 else pixels


def photo(ax: Axes, pixels: np.ndarray, span: tuple[float, float] = (0, 255)) -> None:
    """Paper is at the low end of the span, and ink at the high end."""
    image = _square(pixels).astype(float)
    if image.ndim != 2:
        raise ValueError(f"an image must be grey, (height, width), but has shape {image.shape}")
    ax.set_box_aspect(len(image) / image.shape[1])
    ax.add_artist(Pixels(colormaps["gray_r"]((image - span[0]) / (span[1] - span[0] or 1))))


def template_axes(ax: Axes, names: Sequence[str], columns: int) -> None:
    """Prepare a panel for `draw_templates`: tiles of side 1 with room for a name above each."""
    rows = ceil(len(names) / columns)
    ax.set(xlim=(0, columns), ylim=(1.25 * rows, 0), aspect="equal")
    ax.axis("off")
    for k, name in enumerate(names):
        ax.text(
            k % columns + 0.5,
            1.25 * (k // columns) + 0.19,
            name,
            ha="center",
            fontsize=8.5,
            zorder=5,
            parse_math=False,
        )


def draw_templates(ax: Axes, W: np.ndarray, limit: float) -> None:
    """Each column of W as an image, from blue at -limit to red at +limit."""
    side, columns = isqrt(len(W)), round(ax.get_xlim()[1])
    sheet = np.full((ceil(W.shape[1] / columns), (side + 2) * 5 // 4, columns, side + 2), np.nan)
    for k, weights in enumerate(W.T):
        sheet[k // columns, -side:, k % columns, 1:-1] = _square(weights)
    ax.add_artist(
        Pixels(colormaps[s.SIGNED](0.5 + sheet.reshape(-1, columns * (side + 2)) / (2 * limit)))
    )
