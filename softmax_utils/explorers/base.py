"""Controls above a picture that follows them."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from ..plots.picture import SHOWN_WIDTH, Picture
from ..saving import WIDGET_VIEW

_on_screen: dict[tuple[str | None, str], "Explorer"] = {}


class Explorer:
    """Shows `plot(*fixed, *compute(**settings))`, and redraws it when a control moves.

    It displays as a live widget and as a still picture at once. A notebook stores only the
    picture, which is what a reader without a kernel sees.
    """

    def __init__(
        self,
        plot: Callable[..., Picture],
        compute: Callable[..., tuple[Any, ...]],
        *fixed: Any,
        **controls: widgets.ValueWidget,
    ) -> None:
        self.plot, self.compute, self.fixed, self.controls = plot, compute, fixed, controls
        self.defaults = self.settings
        values = compute(**self.settings)
        self.picture = plot(*fixed, *values)
        self.image = widgets.Image(
            value=self.picture.frame(*values),
            format="jpeg",
            layout={"width": f"{SHOWN_WIDTH}px", "max_width": "100%", "margin": "4px 0"},
        )
        self.reset_button = widgets.Button(description="Reset", layout={"width": "80px"})
        self.reset_button.on_click(lambda _: self.set(**self.defaults))
        self._panel = widgets.Box(
            [*controls.values(), self.reset_button],
            layout={"flex_flow": "row wrap", "max_width": f"{SHOWN_WIDTH}px"},
        )
        self.widget = widgets.VBox([self._panel, self.image])
        self._paused = False
        for control in controls.values():
            # The browser sends a control's next value only when the kernel has dealt with the
            # last one, so drawing right here is what keeps stale frames from queueing up.
            control.observe(self._refresh, "value")

    @property
    def settings(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **settings: Any) -> None:
        """Move several controls, and draw once."""
        self._paused = True
        try:
            for name, value in settings.items():
                self.controls[name].value = value
        finally:
            self._paused = False
        self._refresh()

    def close(self) -> None:
        """Let go of the figure and the widgets, which ipywidgets would otherwise keep for ever."""
        for widget in [*self._panel.children, self._panel, self.image, self.widget]:
            for part in (widget.layout, getattr(widget, "style", None), widget):
                if part is not None:
                    part.close()
        vars(self).clear()

    def _refresh(self, _change: object = None) -> None:
        if not self._paused:
            self.image.value = self.picture.frame(*self.compute(**self.settings))

    def __repr__(self) -> str:
        return f"<Explorer: {self.picture.alt if vars(self) else 'closed'}>"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        place = _running_cell(), self.picture.alt
        if (earlier := _on_screen.get(place, self)) is not self and vars(earlier):
            earlier.close()
        _on_screen[place] = self
        readings = (
            f"{c.description}: {c.value}".removesuffix(".0") for c in self.controls.values()
        )
        data, metadata = self.picture.still(footer="     ".join(readings))
        view = self.widget._repr_mimebundle_()[WIDGET_VIEW]
        return data | {WIDGET_VIEW: view, "text/plain": repr(self)}, metadata


def _running_cell() -> str | None:
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent().get("metadata", {}).get("cellId") if kernel else None
