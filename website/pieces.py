"""Find, in a lesson that has been run, the pieces that a slide names, and make each one's HTML."""

import ast
import re
from collections.abc import Iterator
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .pages import IN_JUPYTER

BLOCKS = {
    "formula": re.compile(r"\$\$(.+?)\$\$", re.DOTALL),
    "table": re.compile(r"((?:^\|.*\n?)+)", re.MULTILINE),
    "list": re.compile(r"((?:^(?:-|\d\.) .*\n?)+)", re.MULTILINE),
}
SENTENCE_END = re.compile(r'[.?!](\*\*|")?(?=\s|$)|$', re.MULTILINE)
RELATION = re.compile(r" (=|\\le|\\approx) ")
MARKDOWN = MarkdownIt("js-default", {"html": True}).use(
    dollarmath_plugin,
    renderer=lambda latex, _: rf"\({{{escape(latex)}}}\)",  # the braces keep it on one line
)


def prose(cell: NotebookNode) -> str:
    """Without the italics of a takeaway, or links to other notebooks."""
    if cell.cell_type != "markdown":
        return ""
    text = re.sub(r"(?m)^\*(?!\*)(.+)\*$", r"\1", IN_JUPYTER.sub("", cell.source))
    return re.sub(r"\[([^\]]+)\]\([^)]+\.ipynb\)", r"\1", text)


def piece(name: str, cells: list[NotebookNode]) -> str:
    """The first that fits the name in these cells. A name that is no keyword starts a quotation."""
    if found := next(_found(name, cells), None):
        return found
    raise LookupError(f'a slide asks for "{name}", which its lesson lacks')


def _found(name: str, cells: list[NotebookNode]) -> Iterator[str]:
    kind, _, number = name.partition(" ")
    code = [cell for cell in cells if cell.cell_type == "code"]
    if kind in BLOCKS:
        blocks = [block for cell in cells for block in BLOCKS[kind].findall(prose(cell))]
        for block in blocks[int(number or 1) - 1 :]:
            html = _formula(block) if kind == "formula" else MARKDOWN.render(block)
            yield html.replace("<li>", '<li class="fragment">')
    elif name == "code":
        yield from (_code(cell.source) for cell in code)
    elif kind == "code:":
        statements = (
            ast.get_source_segment(c.source, s) for c in code for s in ast.parse(c.source).body
        )
        yield from (_code(text) for text in statements if text and text.startswith(number))
    elif name == "output":
        yield from (_output(cell.outputs[-1]) for cell in code if cell.outputs)
    elif name == "sliders":
        for output in (output for cell in code for output in cell.outputs):
            if live := output.get("metadata", {}).get("live"):
                yield f'{live}<div class="still">{output.data["text/html"]}</div>'
    else:
        yield from filter(None, (_quotation(name, prose(cell)) for cell in cells))


def _quotation(name: str, text: str) -> str:
    """From these words to the end of their sentence, or of a later one for "first … last".

    A `last` that ends in a comma ends the quotation there.
    """
    first, _, last = name.partition(" … ")
    if (start := text.find(first)) < 0:
        return ""
    text = text[start].upper() + text[start + 1 :]
    if last.endswith(","):
        return str(MARKDOWN.render(text[: text.index(last) + len(last) - 1] + "."))
    end = SENTENCE_END.search(text, text.index(last))
    assert end
    return str(MARKDOWN.render(text[: end.end()]))


def _formula(latex: str) -> str:
    """A chain of equalities comes a step at a time."""
    is_aligned = r"\begin{aligned}" in latex
    if is_aligned:
        latex = re.sub(r"\\(begin|end)\{aligned\}|\\\\|&", " ", latex)
    html = ""
    for statement in latex.split(r"\qquad"):
        text = " ".join(statement.split()).rstrip(".,")
        outside = (
            m.start()
            for m in RELATION.finditer(text)
            if text.count("{", 0, m.start()) == text.count("}", 0, m.start())
        )
        cuts = [0, *outside, len(text)]
        left, *steps = (text[start:end] for start, end in zip(cuts, cuts[1:], strict=False))
        right = "".join(
            f'<div class="{"fragment" * (number > 0)}">{_inline("{}" + step)}</div>'
            for number, step in enumerate(steps)
        )
        html += (
            f'<div class="formula{" aligned" * is_aligned}">{_inline(left)}<div>{right}</div></div>'
        )
    return html


def _inline(latex: str) -> str:
    return rf"<span>\(\displaystyle {{{escape(latex)}}}\)</span>"


def _code(source: str) -> str:
    """Without a docstring, and with an element for each line, so that a long one can hang."""
    source = re.sub(r'(?m)^ +""".*"""\n', "", source)
    lines = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).splitlines()
    return f'<pre class="highlight">{"".join(f"<div>{line} </div>" for line in lines)}</pre>'


def _output(output: NotebookNode) -> str:
    if "text/html" in output.get("data", {}):
        return str(output.data["text/html"])
    return f'<pre class="output">{escape(output.get("text") or output.data["text/plain"])}</pre>'
