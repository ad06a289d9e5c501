"""A figure that shows itself in a notebook."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from io import BytesIO
from typing import Any, ParamSpec, TypeVar

import numpy as np
from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .wording import in_words

WIDTH, NARROW_WIDTH = 7.6, 4.2  # inches: on a desktop, and on a phone
SHOWN_WIDTH = round(100 * WIDTH)  # 100 pixels to the inch
DPI = 200  # twice that, for high-density screens
P = ParamSpec("P")
R = TypeVar("R")
_narrow = ContextVar("narrow", default=False)


@contextmanager
def for_a_phone() -> Iterator[None]:
    """Figures made in this block are narrow, with their panels stacked and their text as large."""
    token = _narrow.set(True)
    try:
        yield
    finally:
        _narrow.reset(token)


def is_narrow() -> bool:
    return _narrow.get()


def own_style(function: Callable[P, R]) -> Callable[P, R]:
    """Draw with matplotlib's defaults, whatever style the reader has chosen for other figures."""
    return style.context("default")(function)


class Picture(Figure):
    """A matplotlib figure with alt text. It never touches pyplot, so it needs no closing.

    Attributes:
        alt (str): What the figure shows, in words. A notebook stores it with the image.
    """

    def __init__(self, alt: str, height: float) -> None:
        size = NARROW_WIDTH if is_narrow() else WIDTH, height
        super().__init__(figsize=size, dpi=DPI, layout="constrained", facecolor="white")
        # The repr keeps to the gist, since the numbers may differ from one machine to the next.
        self.gist = self.alt = alt

    def tell(self, what: str, shown: str) -> None:
        """Add to the alt text something that only the picture shows."""
        self.alt += " " + in_words(f"{what}: {shown}." if what else f"{shown}.")

    @own_style
    def savefig(self, *arguments: Any, **options: Any) -> None:
        """As matplotlib's own, but in its default style, and by default with ``dpi=200``."""
        super().savefig(*arguments, **options)

    @own_style
    def png(self) -> bytes:
        """The bytes of an RGB PNG, at 200 dpi. Quicker than savefig, which draws twice."""
        canvas, file = FigureCanvasAgg(self), BytesIO()
        canvas.draw()
        Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB").save(file, "PNG")
        return file.getvalue()

    def __repr__(self) -> str:
        return f"<Figure: {self.gist}>"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        details = {"width": SHOWN_WIDTH, "alt": self.alt}
        return {"image/png": self.png(), "text/plain": repr(self)}, {"image/png": details}
