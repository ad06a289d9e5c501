"""A figure that shows itself in a notebook, and can redraw its moving parts quickly."""

from collections.abc import Callable
from io import BytesIO
from typing import Any, ParamSpec, TypeVar

from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

WIDTH = 7.6  # inches
SHOWN_WIDTH = round(100 * WIDTH)  # 100 pixels to the inch
DPI = 200  # twice that, for high-density screens
P = ParamSpec("P")
R = TypeVar("R")


def own_style(function: Callable[P, R]) -> Callable[P, R]:
    """Draw with matplotlib's defaults, whatever style the reader has chosen for other figures."""
    return style.context("default")(function)


class Picture(Figure):
    """A matplotlib figure with alt text. It never touches pyplot, so it needs no closing."""

    def __init__(self, alt: str, height: float) -> None:
        super().__init__(figsize=(WIDTH, height), dpi=DPI, layout="constrained", facecolor="white")
        self.alt = alt
        self.moving: list[Artist] = []
        self._background: Any = None

    def live(self, draw: Callable[..., object], *values: Any) -> "Picture":
        """Call `draw` now and for each later frame. All that is drawn already stays fixed."""
        self._draw_moving = draw
        self._redraw(values)
        return self

    @own_style
    def frame(self, *values: Any) -> bytes:
        """A JPEG of the picture with new values. PNG would take longer than the drawing does."""
        if self._background is None:
            self._agg = FigureCanvasAgg(self)
            self._clear_moving()
            self._agg.draw()
            self.set_layout_engine("none")
            self._background = self._agg.copy_from_bbox(self.bbox)
        self._redraw(values)
        self._agg.restore_region(self._background)
        for artist in sorted(self.moving, key=Artist.get_zorder):
            self.draw_artist(artist)
        pixels, file = self._agg.buffer_rgba(), BytesIO()
        image = Image.frombuffer("RGBX", self._agg.get_width_height(), pixels, "raw", "RGBX", 0, 1)
        image.save(file, "JPEG", quality=90)
        return file.getvalue()

    @own_style
    def savefig(self, *arguments: Any, **options: Any) -> None:
        super().savefig(*arguments, **options)

    def _clear_moving(self) -> None:
        while self.moving:
            self.moving.pop().remove()

    def _redraw(self, values: tuple[Any, ...]) -> None:
        self._clear_moving()
        fixed = {artist for ax in self.axes for artist in ax.get_children()}
        try:
            self._draw_moving(*values)
        finally:
            self.moving = [a for ax in self.axes for a in ax.get_children() if a not in fixed]
        for artist in self.moving:
            artist.set_in_layout(False)

    def __repr__(self) -> str:
        return f"<Figure: {self.alt}>"

    @own_style
    def still(self, footer: str = "") -> tuple[dict[str, Any], dict[str, Any]]:
        """What a notebook stores: a PNG, with any footer below it, and its description."""
        file, height = BytesIO(), self.get_figheight()
        text = self.text(0.5, -0.13 / height, footer, ha="center", va="center", size=8, c="#555555")
        area = Bbox([[0, -0.26], [WIDTH, height]]) if footer else None
        self.savefig(file, format="png", dpi=DPI, bbox_inches=area, metadata={"Software": None})
        text.remove()
        details = {"width": SHOWN_WIDTH, "alt": self.alt}
        return {"image/png": file.getvalue(), "text/plain": repr(self)}, {"image/png": details}

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.still()
