"""A language model's choice of its next token, as an explorer."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...drawing.marks import colours as c
from ...drawing.marks.charts import box, note
from ...drawing.marks.kinds import Mark, Panel, Text
from ...drawing.sliders.controls import Control
from ...drawing.sliders.explorer import Explorer, Frame
from ...sampling import filtered

SHOWN = 6  # tokens with a bar of their own
TEMPERATURE = Control("Temperature", 1, [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.85, 1, 1.2, 1.5, 2, 3])


def next_token(
    about: str,
    scores: Mapping[str, np.ndarray],
    vocabulary: Sequence[str],
    filters: Mapping[str, Control],
    cases: Mapping[str, Mapping[str, Any]],
) -> Explorer:
    rows = []
    for prompt, f in scores.items():
        if np.shape(f) != (len(vocabulary),):
            raise ValueError(f"{prompt!r} needs one score for each of {len(vocabulary)} tokens")
        order = np.argsort(-f, kind="stable")
        rows.append((prompt, [repr(vocabulary[k]) for k in order[:SHOWN]], f[order]))
    chooser = (
        {"prompt": Control("Prompt", 0, range(len(rows)), "whole numbers")} if rows[1:] else {}
    )
    ticks = {0: "0", 0.5: "0.5", 1: "1"}
    return Explorer(
        about=about,
        controls={**chooser, "temperature": TEMPERATURE, **filters},
        panels=[
            Panel(
                (-0.45, 1.2),
                (SHOWN + 0.6, -1.8),
                x="probability",
                xticks=ticks,
                yticks={},
                look="grid",
            )
        ],
        draw=partial(_choice, rows),
        cases=cases,
    )


def _choice(
    rows: list[tuple[str, list[str], np.ndarray]], prompt: int = 0, **settings: Any
) -> Frame:
    text, tokens, f = rows[prompt]
    p = filtered(f, **settings)
    others = np.count_nonzero(p[SHOWN:])
    names, shares = [*tokens, f"{others:,} others"], [*p[:SHOWN], p[SHOWN:].sum(dtype=float)]
    marks: list[Mark] = [note(f"{text} …", y=0.93, size=11)]
    for row, (name, share) in enumerate(zip(names, shares, strict=True)):
        marks += [
            box((0, share), (row - 0.35, row + 0.35), c.SOFTMAX if row < len(tokens) else c.GREY),
            Text(-0.02, row, name, align="right"),
            Text(share + 0.02, row, f"{share:.3f}", align="left"),
        ]
    said = "; ".join(f"{name} {share:.3f}" for name, share in zip(names, shares, strict=True))
    return Frame([marks], f"After {text!r}: {said}.")
