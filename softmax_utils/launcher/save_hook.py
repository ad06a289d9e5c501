"""Save each explorer as its still picture.

A saved widget refers to a kernel that is gone, and reopens as "model not found".
"""

from html import escape
from typing import Any

from ..drawing.sliders.explorer import WIDGET_VIEW

COMING_BACK = (
    "Python forgets a lesson's names when it stops, so to go on from a cell, select it and "
    "choose Run > Run All Above Selected Cell first."
)
FOLDED_STILL = (
    f"<p>Run this cell to get its sliders back. {escape(COMING_BACK)}</p>"
    "<details><summary><b>Tried them already? Open a still of the answer.</b></summary>"
    '<img src="data:image/png;base64,{png}" alt="{alt}" width="{width}"></details>'
)


def strip_widgets(notebook: dict[str, Any], folded: bool = False) -> None:
    """Reduce each explorer to its still, in place. A learner's own widgets are left alone."""
    stripped = others = False
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if WIDGET_VIEW not in data:
                continue
            if not "".join(data.get("text/plain", "")).startswith("<Explorer: "):
                others = True
                continue
            del data[WIDGET_VIEW]
            stripped = True
            if folded:
                details = output["metadata"].pop("image/png")
                data["text/html"] = FOLDED_STILL.format(
                    png="".join(data.pop("image/png")).strip(),
                    alt=escape(details["alt"]),
                    width=details["width"],
                )
    if stripped and not others:
        notebook["metadata"].pop("widgets", None)


def before_save(model: dict[str, Any], **_: object) -> None:
    """A Jupyter Server ``pre_save_hook``. It folds each still, since that shows an answer."""
    if model.get("type") == "notebook" and "cells" in (model.get("content") or {}):
        strip_widgets(model["content"], folded=True)
