"""Make a lesson's deck. A cell's `slides` metadata names the pieces that each slide shows."""

import json
import re
from html import escape

from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from .pieces import MARKDOWN, piece, prose
from .runtime import MATHJAX_SETTINGS

QUESTION = re.compile(r"\*\*Predict first\.\*\* (.+)\n\n(?=<details>)")
CHOICE = re.compile(r"<details><summary>(.+?)</summary>\s*(.+?)\s*</details>", re.DOTALL)
PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>{title}: slides</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="../_static/favicon.svg"><link rel="stylesheet" href="../_static/js/deck.css">
<style>{colours}</style>
<script>MathJax = {mathjax}</script><script defer src="../_static/mathjax/tex-svg.js"></script>
<script type="module" src="../_static/js/deck.js"></script>
<div class="reveal"><div class="slides">{slides}</div></div></html>
"""
KEYS = "Space: next · S: speaker's notes · F: full screen · Esc: overview"


def has_a_deck(notebook: NotebookNode) -> bool:
    return any("slides" in cell.metadata for cell in notebook.cells)


def deck(notebook: NotebookNode, name: str) -> str:
    """`notebook` has been run for the site."""
    cells = notebook.cells
    heading, question, *_ = prose(cells[0]).split("\n\n")
    title = escape(heading.removeprefix("# "))
    links = f'<a href="../notebooks/{name}.html">The lesson</a> · <a href="?print-pdf">Print</a>'
    opening = f'<h1>{title}</h1>{MARKDOWN.render(question)}<p class="keys">{KEYS}<br>{links}</p>'
    slides = [_slide(opening, cells[:1], "opening")]
    starts = [place for place, cell in enumerate(cells) if "slides" in cell.metadata]
    exercises = next(i for i, cell in enumerate(cells) if "## Exercises" in cell.source)
    for start, end in zip(starts, [*starts[1:], len(cells)], strict=True):
        while not any(map(prose, cells[start:end])):  # code and figures are explained after them
            end += 1
        notes = cells[start : min(end, exercises + 1) if start <= exercises else end]
        for plan in cells[start].metadata.slides:
            slides += _slides(plan, [*cells[start:], *cells[:start]], notes)
    colours = HtmlFormatter(style="a11y-light").get_token_style_defs(".highlight")
    return PAGE.format(
        title=title,
        slides="\n".join(slides),
        colours="".join(colours),
        mathjax=json.dumps(MATHJAX_SETTINGS),
    )


def _slides(plan: str, cells: list[NotebookNode], notes: list[NotebookNode]) -> list[str]:
    title, *names = plan.split(" | ")
    heading = f"<h2>{escape(title)}</h2>"
    if names[-1] == "poll":
        return _poll(heading + "".join(piece(name, cells) for name in names[:-1]), cells[0], notes)
    pieces = [piece(name, cells) for name in names]
    # A list's items are steps already.
    steps = [number > 0 and name != "list" for number, name in enumerate(names)]
    body = "".join(
        f'<div class="piece{" fragment" * s}">{p}</div>' for s, p in zip(steps, pieces, strict=True)
    )
    return [_slide(heading + body, notes)]


def _poll(opening: str, cell: NotebookNode, notes: list[NotebookNode]) -> list[str]:
    """The question, and its answer as a slide of its own, so that a printed deck keeps it back."""
    question = QUESTION.search(text := prose(cell))
    assert question
    asked = MARKDOWN.render(question[1])
    choices = [
        (choice, reply.startswith("Right."), reply) for choice, reply in CHOICE.findall(text)
    ]
    (reason,) = (reply.removeprefix("Right.") for _, is_right, reply in choices if is_right)

    def listed(is_shown: bool) -> str:
        items = (
            f'<li class="{"right" * (is_right and is_shown)}">{choice}</li>'
            for choice, is_right, _ in choices
        )
        return f'<div class="question">{asked}</div><ol class="choices">{"".join(items)}</ol>'

    answer = f'<div class="reason">{MARKDOWN.render(reason.strip())}</div>'
    return [
        _slide(opening + listed(False), notes, "poll"),
        _slide(opening + listed(True) + answer, notes, "answer"),
    ]


def _slide(html: str, notes: list[NotebookNode], kind: str = "") -> str:
    spoken = "\n\n".join(map(prose, notes)).partition("## Exercises")[0]
    aside = f'<aside class="notes">{MARKDOWN.render(spoken.replace("<details>", "<details open>"))}'
    return f'<section class="{kind}"><div class="stage">{html}</div>{aside}</aside></section>'
