"""Paint panels and marks with matplotlib."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator
from PIL import Image

from ..marks.colours import GREY
from ..marks.kinds import RIM, Contours, Dots, Line, Mark, Panel, Pixels, Shape, Text


class Fill(Artist):
    """Colours that fill a panel. It is quicker than imshow, and does not filter them."""

    zorder = 0

    def __init__(self, colours: np.ndarray) -> None:
        super().__init__()
        self.colours = colours

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        box, zoom = self.axes.bbox, renderer.get_image_magnification()
        size = round(box.width * zoom), round(box.height * zoom)
        image = Image.fromarray(self.colours[::-1]).resize(size, Image.Resampling.NEAREST)
        pixels = np.array(image.convert("RGBA"))
        renderer.draw_image(renderer.new_gc(), round(box.x0), round(box.y0), pixels)


def tidy(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(labelsize=9, color=GREY, which="both")


def prepare(ax: Axes, panel: Panel) -> None:
    ax.set_title(panel.title, fontsize=10.5, y=1)  # a given y spares a slow search for it
    for axis, ticks in (ax.xaxis, panel.xticks), (ax.yaxis, panel.yticks):
        if panel.look == "bare":
            axis.set_ticks([])
        elif ticks is None:
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
        else:
            axis.set_ticks(list(ticks), list(ticks.values()), parse_math=False)  # may be a user's
    ax.set(xlabel=panel.x, ylabel=panel.y, xlim=panel.xlim, ylim=panel.ylim)
    if panel.to_scale:
        ax.set_aspect("equal")
    if panel.look == "grid":
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
    elif panel.look == "bare":
        ax.axis("off")
    paint(ax, panel.fixed)


def paint(ax: Axes, marks: Iterable[Mark]) -> None:
    for mark in marks:
        label = getattr(mark, "name", "").replace("$", r"\$")  # not mathematics
        artist: Artist
        match mark:
            case Line(x, y, colour, width, dashes):
                look: dict[str, Any] = {"lw": width, "ls": (0, dashes) if dashes else "-"}
                (artist,) = ax.plot(x, y, color=colour, **look)
            case Dots(x, y, colour, size, marker):
                look = {
                    "ms": size,
                    "mec": "white",
                    "mew": RIM * size,
                    "zorder": 4,
                    "clip_on": False,
                }
                (artist,) = ax.plot(x, y, ls="", marker=marker, color=colour, **look)
            case Shape(x, y, colour, opacity):
                corners = np.column_stack([x, y])
                artist = ax.add_artist(Polygon(corners, fc=colour, alpha=opacity, lw=0))
            case Text(x, y, text, colour, align, size, in_shares):
                look = {"ha": align, "va": "center", "size": size, "parse_math": False}
                place = ax.transAxes if in_shares else ax.transData
                artist = ax.text(x, y, text, color=colour, transform=place, zorder=5, **look)
            case Pixels(colours):
                artist = ax.add_artist(Fill(colours))
            case Contours(x, y, heights, levels):
                artist = ax.contour(x, y, heights, levels, colors="#BBBBBB", linewidths=0.8)
        artist.set(label=label or "_", in_layout=False)
