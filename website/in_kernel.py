"""While a lesson runs for the site, display its figures and explorers as the site's HTML."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from softmax_utils import plots
from softmax_utils.drawing.pictures.picture import Picture
from softmax_utils.explorers import Explorer

from .markup import Assets, at_both_widths


def install(static: str) -> None:
    assets = Assets(Path(static), "../_static")
    both_widths: dict[Picture, dict[str, Picture]] = {}  # by the wide one

    def remembering(plot: Callable[..., Picture]) -> Callable[..., Picture]:
        def draw(*arguments: Any, **options: Any) -> Picture:
            pictures = at_both_widths(lambda: plot(*arguments, **options))
            both_widths[pictures["wide"]] = pictures
            return pictures["wide"]

        return draw

    def show_picture(picture: Picture) -> dict[str, str]:
        return {"text/html": assets.figure(both_widths.pop(picture))}

    def show_explorer(explorer: Explorer) -> tuple[dict[str, str], dict[str, str]]:
        still = assets.figure(at_both_widths(explorer.still))
        return {"text/html": still}, {"live": assets.explorer(explorer)}

    for name in plots.__all__:
        setattr(plots, name, remembering(getattr(plots, name)))
    formatter: Any = get_ipython().display_formatter  # type: ignore[union-attr]
    formatter.mimebundle_formatter.for_type(Picture, show_picture)
    formatter.mimebundle_formatter.for_type(Explorer, show_explorer)
