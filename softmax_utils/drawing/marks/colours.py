"""One colour for each concept."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

# From Okabe and Ito's palette, without the vermilion that marks a failure; its yellow is darkened.
CLASSES = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#999933", "#000000"]
MARKERS = "os^DvPX*<>"
SOFTMAX = "#5D3A9B"  # softmax and its loss
SVM = "#8C6D31"
BROKEN = "#D55E00"  # a method that fails
INK, GREY, PALE, BAND, WHITE = "#222222", "#777777", "#DDDDDD", "#F3F3F3", "#FFFFFF"
UNDERFLOW, USABLE, OVERFLOW = PALE, "#CFC4E6", "#F3C6A5"

# Scales, from low to high. The first two are Cynthia Brewer's RdBu and Purples.
SIGNED = ["#053061", "#2166AC", "#4393C3", "#92C5DE", "#D1E5F0", "#F7F7F7"]
SIGNED += ["#FDDBC7", "#F4A582", "#D6604D", "#B2182B", "#67001F"]
AMOUNT = ["#FCFBFD", "#DADAEB", "#9E9AC8", "#6A51A3", "#3F007D"]
SHORTFALL = ["#FAFAFA", BROKEN]
PRINT = [WHITE, "#000000"]


def shades(scale: Sequence[str], amounts: ArrayLike) -> np.ndarray:
    """Red, green and blue bytes for amounts from 0 to 1. NaN is white."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in scale])
    places = np.linspace(0, 1, len(scale))
    rgb = np.stack([np.interp(np.asarray(amounts), places, channel) for channel in stops.T], -1)
    return np.nan_to_num(rgb, nan=255).round().astype(np.uint8)


def class_colours(count: int) -> list[str]:
    """Beyond the palette's seven, blends of neighbouring ones."""
    if count <= len(CLASSES):
        return CLASSES[:count]
    return [f"#{rgb.tobytes().hex()}" for rgb in shades(CLASSES, np.linspace(0, 1, count))]
