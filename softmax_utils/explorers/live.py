"""An explorer in a notebook: a fixed picture, the moving marks over it, and the controls."""

import base64
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from ..plots.picture import SHOWN_WIDTH
from ..plots.scenes import background
from .base import Explorer

_on_screen: dict[tuple[str | None, str], Explorer] = {}


class Live:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self._refreshing = explorer, False
        png, self.layout = background(explorer.panels)
        source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        image = (
            f'<img src="{source}" alt="{escape(explorer.about)}" style="display:block;width:100%">'
        )
        layer = {"grid_area": "1 / 1", "margin": "0"}
        self.marks = widgets.HTML(layout=layer)
        picture = widgets.GridBox(
            [widgets.HTML(image, layout=layer), self.marks],
            layout={"grid_template_columns": "100%", "margin": "4px 0"},
        )
        self.sliders: dict[str, widgets.IntSlider] = {}
        self.boxes: dict[str, widgets.FloatText | widgets.Label] = {}
        self.reset = widgets.Button(description="Reset", layout={"width": "80px"})
        self.reset.on_click(lambda _: explorer.set(**explorer.defaults))
        controls = widgets.GridBox(
            [*map(self._control, explorer.controls), self.reset],
            layout={"grid_template_columns": "repeat(auto-fill, minmax(min(330px, 100%), 1fr))"},
        )
        self.box = widgets.VBox([picture, controls], layout={"max_width": f"{SHOWN_WIDTH}px"})
        self.refresh()

    def _control(self, name: str) -> widgets.HBox:
        """A slider over the stops. A menu would not do: JupyterLab takes its arrow keys."""
        control, narrow = self.explorer.controls[name], {"width": "72px"}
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
        if not self._refreshing:
            self.explorer.set(**{name: value})

    def refresh(self) -> None:
        self.marks.value = self.explorer.frame(self.layout)
        self._refreshing = True
        try:
            for name, value in self.explorer.settings.items():
                control = self.explorer.controls[name]
                self.boxes[name].value = control.text(value) if control.takes == "stops" else value
                self.sliders[name].value = control.nearest_stop(value)
        finally:
            self._refreshing = False

    def close(self) -> None:
        waiting = [self.box]
        while waiting:
            widget = waiting.pop()
            waiting += getattr(widget, "children", [])
            for part in (widget.layout, getattr(widget, "style", None), widget):
                if part is not None:
                    part.close()


def take_the_cell(explorer: Explorer) -> None:
    """Close the explorer that an earlier run of the same cell made."""
    kernel = getattr(get_ipython(), "kernel", None)
    cell = kernel.get_parent().get("metadata", {}).get("cellId") if kernel else None
    if (earlier := _on_screen.get((cell, explorer.about), explorer)) is not explorer:
        earlier.close()
    _on_screen[cell, explorer.about] = explorer
