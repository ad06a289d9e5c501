"""Feedback as a notebook, or as one page that needs no script, font or network."""

import re
from functools import lru_cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

import nbformat
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .. import cells
from .content import Part

OPENING = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Feedback</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 sans-serif }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #ccc }
table { border-collapse: collapse }
td, th { padding: 0.3rem 0.8rem; border-top: 1px solid #ccc }
pre { padding: 0.7rem; background: #f3f3f3; overflow-x: auto }
img { max-width: 100% }
math { font-size: 1.1em }
math .name { margin-right: 0.17em }
.quoted { padding-left: 0.8rem; border-left: 4px solid #0072b2; overflow-wrap: anywhere }
</style>
"""


def as_notebook(parts: list[Part]) -> str:
    """JupyterLab renders the formulas. Only the student's own functions are code."""
    notebook = nbformat.v4.new_notebook()
    for number, part in enumerate(parts):
        cell: dict[str, Any] = {"id": f"part-{number}", "metadata": {}}
        if part.kind == "code":
            cell |= {
                "cell_type": "code",
                "source": part.source,
                "outputs": [],
                "execution_count": None,
            }
        else:
            text = cells.without_tags(part.source) if part.kind == "quoted" else part.source
            cell |= {"cell_type": "markdown", "source": text}
            cell |= {"attachments": part.attachments} if part.attachments else {}
        notebook.cells.append(nbformat.from_dict(cell))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    return str(nbformat.v4.writes(notebook, ensure_ascii=True))


def as_page(parts: list[Part]) -> str:
    return OPENING + "".join(_html(_with_pictures(part), part.kind) for part in parts) + "</html>"


def _with_pictures(part: Part) -> str:
    source = part.source
    for name, forms in (part.attachments or {}).items():
        for kind in {"image/png", "image/jpeg", "image/gif"} & set(forms):
            data = re.sub(r"[^\w+/=]", "", str(forms[kind]))
            source = source.replace(f"attachment:{name}", f"data:{kind};base64,{data}")
    return source


@lru_cache(maxsize=256)  # the questions are the same for everyone
def _html(source: str, kind: str) -> str:
    if kind == "code":
        return f"<pre>{escape(source)}</pre>"
    return f'<div class="{kind}">{MARKDOWN.render(source)}</div>'


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        formula = convert_to_element(
            latex, display="block" if options["display_mode"] else "inline"
        )
    except Exception:  # it has no one class for LaTeX that it cannot read
        return f"<code>{escape(latex)}</code>"
    # The library's own `convert` would pass on the tags inside a \text{}, and the links of a \href.
    for element in formula.iter():
        element.text = element.text and unescape(element.text)
        if element.tag == "mi" and len(element.text or "") > 1:
            element.set("class", "name")  # or log K would run together
        for attribute in "href", "style":
            element.attrib.pop(attribute, None)
    return tostring(formula, encoding="unicode")


MARKDOWN = MarkdownIt("js-default")  # with tables, and with any HTML shown as text
MARKDOWN.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_mathml)
