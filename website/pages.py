"""Turn a lesson into its page: run it, fold its answers, and put in the live parts."""

import re
from itertools import groupby
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from . import markup

IN_JUPYTER = re.compile(r' ?<span class="in-jupyter">.*?</span>')
EXERCISE = re.compile(r'(?P<starter>.*?)\s*check\("(?P<name>\w+)", \w+\)', re.DOTALL)
PROGRESS = re.compile(r"progress\((\d+)\)")
FOLD = '<details class="answer"><summary><b>Made your prediction? Open the answer.</b></summary>'
OPENING = """
:::{{container}} on-this-page
{live}
{{download}}`download this lesson's notebook </downloads/{file}>` and
[run it in JupyterLab](../get.md).{elsewhere}
:::
"""
LIVE = "The sliders and any exercises work on this page. To change the rest of the code too,"
IN_THE_EDITORS = """
:::{container} on-this-page
Each editor has `np` and `su`, but not SciPy or the lesson's other names. To try your own input,
`print` the result under your function, and press Check or Shift+Enter. Escape then Tab leaves an
editor. Your answers are kept in this browser.
:::
"""


def run(lesson: Path, static: Path) -> NotebookNode:
    """One fresh run gives the page its text, figures and explorers' arrays, so they agree."""
    notebook = nbformat.read(lesson, as_version=4)
    setup = f"from website import in_kernel\nin_kernel.install({str(static)!r})"
    notebook.cells.insert(0, new_code_cell(setup))
    NotebookClient(notebook, coalesce_streams=True).execute(cwd=lesson.parent)
    del notebook.cells[0]
    notebook.metadata.pop("widgets", None)
    return notebook


def page(notebook: NotebookNode, file: str, elsewhere: dict[str, str]) -> NotebookNode:
    """`elsewhere` has the words and the address of each other form that the lesson takes."""
    parts: list[tuple[bool, NotebookNode]] = []
    for cell in notebook.cells:
        parts += _parts(cell, in_a_fold=bool(parts) and parts[-1][0])
    cells = []
    for is_answer, run_of_parts in groupby(parts, key=lambda part: part[0]):
        own = [cell for _, cell in run_of_parts]
        cells += [_html(FOLD), *own, _html("</details>")] if is_answer else own
    is_live = any("explorers." in cell.source for cell in notebook.cells)
    cells[0].source += "\n" + OPENING.format(
        file=file,
        live=LIVE if is_live else "To run this lesson,",
        elsewhere="".join(f' <a href="{to}">{words}</a>.' for words, to in elsewhere.items() if to),
    )
    return nbformat.from_dict(notebook | {"cells": cells})


def _parts(cell: NotebookNode, in_a_fold: bool) -> list[tuple[bool, NotebookNode]]:
    """What a cell becomes, each part with whether it gives a prediction's answer away."""
    is_answer = "answer" in cell.metadata.get("tags", [])
    if cell.cell_type == "markdown":
        text = IN_JUPYTER.sub("", cell.source)
        text = text.replace("## Exercises\n", f"## Exercises\n{IN_THE_EDITORS}")
        return [(is_answer, new_markdown_cell(text))]
    if task := EXERCISE.fullmatch(cell.source):
        return [(False, _html(markup.exercise(**task.groupdict())))]
    if call := PROGRESS.fullmatch(cell.source):
        return [(False, _html(markup.progress(int(call[1]))))]
    # As in a learner's copy, the code and the sliders come before the answer that they lead to.
    live = [_html(o.metadata.live) for o in cell.outputs if "live" in o.get("metadata", {})]
    if not live and (in_a_fold or not is_answer):
        return [(is_answer, cell)]
    shown = [(False, part) for part in [new_code_cell(cell.source), *live]]
    outputs = new_code_cell(cell.source, outputs=cell.outputs, metadata={"tags": ["remove-input"]})
    return [*shown, (is_answer, outputs)]


def _html(html: str) -> NotebookNode:
    return new_markdown_cell(f"````````{{raw}} html\n{html}\n````````")
