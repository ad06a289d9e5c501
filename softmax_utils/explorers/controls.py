"""The sliders and menus that explorers are made of."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

TEMPERATURES = [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 100]


def _look(name: str) -> dict[str, Any]:
    style = {"description_width": "125px"}
    return {"description": name, "style": style, "layout": {"width": "370px", "max_width": "98%"}}


def slider(name: str, value: float, low: float, high: float, step: float) -> widgets.FloatSlider:
    digits = len(f"{step:g}".partition(".")[2])
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=f".{digits}f", **_look(name)
    )


def ladder(name: str, value: float, rungs: Sequence[float]) -> widgets.SelectionSlider:
    """A slider over unevenly spaced values."""
    options = [(f"{rung:g}", rung) for rung in rungs]
    return widgets.SelectionSlider(options=options, value=value, **_look(name))


def menu(name: str, options: Sequence[Any]) -> widgets.Dropdown:
    return widgets.Dropdown(options=options, **_look(name))


def score_sliders(*values: float, reach: float = 5) -> dict[str, Any]:
    return {
        f"f{k}": slider(f"Score of class {k}", f, -reach, reach, 0.1) for k, f in enumerate(values)
    }
