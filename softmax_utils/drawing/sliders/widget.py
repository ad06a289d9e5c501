"""An explorer in a notebook: a fixed picture, the moving marks over it, and the controls."""

import base64
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from ..marks.kinds import Panel
from ..pictures.picture import SHOWN_WIDTH
from ..pictures.scenes import background
from .controls import Control


class Live:
    """`move` is called with a control's name and value. It should answer by calling `show`."""

    def __init__(
        self,
        about: str,
        panels: Sequence[Panel],
        controls: Mapping[str, Control],
        move: Callable[..., None],
    ) -> None:
        self.controls, self.move, self._showing = controls, move, False
        png, self.layout = background(panels)
        source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        image = f'<img src="{source}" alt="{escape(about)}" style="display:block;width:100%">'
        layer = {"grid_area": "1 / 1", "margin": "0"}
        self.marks = widgets.HTML(layout=layer)
        picture = widgets.GridBox(
            [widgets.HTML(image, layout=layer), self.marks],
            layout={"grid_template_columns": "100%", "margin": "4px 0"},
        )
        self.sliders: dict[str, widgets.IntSlider] = {}
        self.boxes: dict[str, widgets.FloatText | widgets.Label] = {}
        self.reset = widgets.Button(description="Reset", layout={"width": "80px"})
        self.reset.on_click(lambda _: move(**{name: c.start for name, c in controls.items()}))
        rows = widgets.GridBox(
            [*map(self._control, controls), self.reset],
            layout={"grid_template_columns": "repeat(auto-fill, minmax(min(330px, 100%), 1fr))"},
        )
        self.box = widgets.VBox([picture, rows], layout={"max_width": f"{SHOWN_WIDTH}px"})

    def _control(self, name: str) -> widgets.HBox:
        """A slider over the stops. A menu would not do: JupyterLab takes its arrow keys."""
        control, narrow = self.controls[name], {"width": "72px"}
        slider = self.sliders[name] = widgets.IntSlider(
            max=len(control.stops) - 1,
            description=control.name,
            readout=False,
            style={"description_width": "125px"},
            layout={"flex": "1"},
        )
        # The browser sends a control's next value only when the kernel has dealt with the last
        # one, so drawing at once is what keeps stale frames from queueing up.
        slider.observe(lambda change: self._moved(name, control.stops[change.new]), "value")
        if control.takes == "stops":
            self.boxes[name] = widgets.Label(layout=narrow)
        else:
            self.boxes[name] = widgets.FloatText(layout=narrow)
            self.boxes[name].observe(lambda change: self._moved(name, change.new), "value")
        return widgets.HBox([slider, self.boxes[name]])

    def _moved(self, name: str, value: Any) -> None:
        if not self._showing:
            self.move(**{name: value})

    def show(self, frame: str, settings: Mapping[str, Any]) -> None:
        self.marks.value = frame
        self._showing = True
        try:
            for name, value in settings.items():
                control = self.controls[name]
                self.boxes[name].value = control.text(value) if control.takes == "stops" else value
                self.sliders[name].value = control.nearest_stop(value)
        finally:
            self._showing = False

    def close(self) -> None:
        waiting = [self.box]
        while waiting:
            widget = waiting.pop()
            waiting += getattr(widget, "children", [])
            for part in (widget.layout, getattr(widget, "style", None), widget):
                if part is not None:
                    part.close()


def running_cell() -> str | None:
    """The id of the notebook's cell that is being run."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent().get("metadata", {}).get("cellId") if kernel else None
