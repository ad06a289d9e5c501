"""The HTML of figures, explorers and exercises. It reads whole before any script has run."""

import gzip
import hashlib
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TypeVar

from softmax_utils import exercises
from softmax_utils.checker.notes import folds
from softmax_utils.checker.record import UNTRIED
from softmax_utils.drawing.pictures.picture import Picture, for_a_phone
from softmax_utils.drawing.pictures.scenes import background
from softmax_utils.drawing.sliders.controls import Control
from softmax_utils.explorers import Explorer

PHONE = "(max-width: 640px)"  # as in course.css
T = TypeVar("T")


def at_both_widths(draw: Callable[[], T]) -> dict[str, T]:
    wide = draw()
    with for_a_phone():
        return {"wide": wide, "narrow": draw()}


@dataclass
class Assets:
    """A folder for the files that some HTML refers to, and its address as seen from that page."""

    folder: Path
    address: str

    def save(self, content: bytes, suffix: str) -> str:
        name = f"figures/{hashlib.sha256(content).hexdigest()[:16]}{suffix}"
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)
        return f"{self.address}/{name}"

    def figure(self, pictures: Mapping[str, Picture]) -> str:
        def attributes(picture: Picture) -> str:
            width, height = (100 * picture.get_size_inches()).round()
            return f'"{self.save(picture.png(), ".png")}" width="{width:g}" height="{height:g}"'

        return (
            f'<picture class="figure"><source media="{PHONE}" '
            f"srcset={attributes(pictures['narrow'])}><img src={attributes(pictures['wide'])} "
            f'alt="{escape(pictures["wide"].alt)}" loading="lazy"></picture>'
        )

    def explorer(self, explorer: Explorer) -> str:
        """The first frame at both widths, the controls, and the explorer itself for the worker."""
        backgrounds = at_both_widths(lambda: background(explorer.panels))
        layouts = {width: layout for width, (_, layout) in backgrounds.items()}
        file = self.save(gzip.compress(pickle.dumps((explorer, layouts)), mtime=0), ".explorer")
        scenes = "".join(
            f'<div class="scene" data-width="{width}"><img src="{self.save(png, ".png")}" '
            f'width="{layout.width:g}" height="{layout.height:.0f}" loading="lazy" '
            f'alt="{escape(explorer.about)}"><div>{explorer.frame(layout)}</div></div>'
            for width, (png, layout) in backgrounds.items()
        )
        controls = "".join(_control(*pair) for pair in explorer.controls.items())
        return (
            f'<form class="explorer" data-file="{file}" autocomplete="off">{scenes}'
            f'<fieldset disabled>{controls}</fieldset><div class="actions">'
            '<button type="reset" disabled>Reset</button><span role="status"></span></div></form>'
        )


def _control(name: str, control: Control) -> str:
    title, start = escape(control.name), escape(control.text(control.start))
    kind = 'readonly tabindex="-1"' if control.takes == "stops" else 'type="number" step="any"'
    return (
        f'<div class="control" data-name="{name}"><label><span>{title}</span>'
        f'<input type="range" max="{len(control.stops) - 1}" '
        f'value="{control.nearest_stop(control.start)}" aria-valuetext="{start}"></label>'
        f'<input {kind} value="{start}" aria-label="{title}, as a value"></div>'
    )


def exercise(name: str, starter: str) -> str:
    buttons = ["Check", "Stop", "Start again"]
    actions = "".join(
        f'<button name="{title.split()[0].lower()}" disabled>{title}</button>' for title in buttons
    )
    return (
        f'<div class="exercise" id="exercise-{name}" data-name="{name}">'
        f'<div class="editor"><pre>{escape(starter)}</pre></div>'
        f'<div class="actions">{actions}<span data-state-of="{name}"></span>'
        '<span role="status"></span></div>'
        f'<div class="verdict" aria-live="polite"></div>{folds(exercises.folded_help(name))}</div>'
    )


def progress(lesson: int) -> str:
    rows = "".join(
        f'<li><a href="#exercise-{e.name}"><code>{e.name}</code></a>: '
        f'<span data-state-of="{e.name}">{UNTRIED}</span></li>'
        for e in exercises.LESSONS[lesson]
    )
    return (
        f'<div class="progress-list"><p>Your progress:</p><ul>{rows}</ul>'
        '<div class="actions backup"></div></div>'
    )
