"""Save each explorer as its still picture.

A saved widget refers to a kernel that is gone, and reopens as "model not found".
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
COMING_BACK = (
    "Python forgets a lesson's names when it stops, so to go on from a cell, select it and "
    "choose Run > Run All Above Selected Cell first."
)


def strip_widgets(notebook: dict[str, Any], reminder: str = "") -> None:
    """Reduce each explorer to its picture, in place. A learner's own widgets are left alone."""
    stripped = others = False
    for cell in notebook["cells"]:
        shown = [output.get("data", {}) for output in cell.get("outputs", [])]
        for data in (data for data in shown if WIDGET_VIEW in data):
            if not "".join(data.get("text/plain", "")).startswith("<Explorer: "):
                others = True
                continue
            del data[WIDGET_VIEW]
            stripped = True
            if reminder:
                text = {"text/markdown": reminder, "text/plain": reminder}
                cell["outputs"].append(
                    {"output_type": "display_data", "data": text, "metadata": {}}
                )
    if stripped and not others:
        notebook["metadata"].pop("widgets", None)


def before_save(model: dict[str, Any], **_: object) -> None:
    """A Jupyter Server ``pre_save_hook``."""
    if model.get("type") == "notebook" and "cells" in (model.get("content") or {}):
        strip_widgets(model["content"], f"This is a still; run its cell for sliders. {COMING_BACK}")
