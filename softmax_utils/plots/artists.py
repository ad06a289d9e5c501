"""Two artists that are several times quicker to make and draw than matplotlib's own."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image


class Pixels(Artist):
    """RGBA colours that fill a panel. Unlike imshow, it does not filter them."""

    zorder = 0

    def __init__(self, colours: np.ndarray) -> None:
        super().__init__()
        self.colours = (255 * colours).round().astype(np.uint8)

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        box, zoom = self.axes.bbox, renderer.get_image_magnification()
        size = round(box.width * zoom), round(box.height * zoom)
        image = Image.fromarray(self.colours[::-1]).resize(size, Image.Resampling.NEAREST)
        renderer.draw_image(renderer.new_gc(), round(box.x0), round(box.y0), np.array(image))


class Readout(Artist):
    """A short text centred on a point, put together from cached outlines of its characters."""

    zorder = 5

    def __init__(self, x: float, y: float, text: str, colour: str) -> None:
        super().__init__()
        self.place, self.text, self.colour = (x, y), text, colour

    def draw(self, renderer: Any) -> None:
        outlines, advances = zip(*map(_glyph, self.text), strict=True)
        starts = np.cumsum([0, *advances]) - sum(advances) / 2
        points = [o.vertices + (start, -3.3) for o, start in zip(outlines, starts, strict=False)]
        path = Path(np.concatenate(points), np.concatenate([o.codes for o in outlines]))
        x, y = self.get_transform().transform(self.place)
        context = renderer.new_gc()
        context.set_linewidth(0)
        context.set_snap(False)
        to_screen = Affine2D().scale(renderer.points_to_pixels(1)).translate(x, y)
        renderer.draw_path(context, path, to_screen, to_rgba(self.colour))


@cache
def _glyph(character: str) -> tuple[Path, float]:
    font = FontProperties(size=9)
    one, two = (
        text_to_path.get_text_width_height_descent(f"0{middle}0", font, False)[0]
        for middle in ("", character)
    )
    return TextPath((0, 0), character, prop=font), two - one
