"""What the checker shows, as plain text and as HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

GREY, GREEN, ORANGE = "#888888", "#009E73", "#D55E00"


@dataclass(frozen=True, repr=False)
class Note:
    """Some prose, a listing in fixed-width type below it, and further notes folded away.

    :func:`hint`, :func:`solution` and :func:`progress` return one. To show it, print it or end a
    cell with it.

    Attributes:
        prose (str): The text at the top.
        listing (str): The code or table below it, or ``""``.
        colour (str): The CSS colour of the bar beside it in a notebook.
        folded (Sequence[tuple[str, Note]]): Further notes, each after its title. Only a notebook
            shows them.
    """

    prose: str
    listing: str = ""
    colour: str = GREY
    folded: Sequence[tuple[str, "Note"]] = field(default=(), kw_only=True)  # each with its title

    @property
    def message(self) -> str:
        """The prose and the listing, as one string of plain text."""
        return f"{self.prose}\n\n{self.listing}".rstrip()

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return (
            '<div class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left: 4px solid {self.colour}; padding: 0.3em 0.8em">'
            f"{self._body()}{folds(self.folded)}</div>"
        )

    def _body(self) -> str:
        prose = f'<div style="white-space: pre-wrap">{_with_links(self.prose)}</div>'
        listing = f'<pre style="margin: 0.6em 0">{escape(self.listing)}</pre>'
        return prose + listing if self.listing else prose


@dataclass(frozen=True, repr=False)
class Result(Note):
    """What :func:`check` found. It is true if the answer passed.

    It is a :class:`Note`: ``message`` is the verdict, and ``folded`` has the hints and a solution.

    Attributes:
        passed (bool): Whether the answer is right. False if it has not been attempted.
    """

    passed: bool = False

    def __bool__(self) -> bool:
        return self.passed


def _with_links(prose: str) -> str:
    """As HTML, in which a diagnosis links to its section, if that lesson is in this folder."""

    def link(words: re.Match[str]) -> str:
        file = min((path.name for path in Path().glob(f"{words[1]}_*.ipynb")), key=len, default="")
        anchor = words[2].replace(" ", "-")  # as JupyterLab names a heading
        return f'<a href="{escape(file)}#{anchor}">{words[0]}</a>' if file else words[0]

    return re.sub(r"(?m)^See lesson (\d\d), &quot;(.+)&quot;\.$", link, escape(prose))


def folds(notes: Sequence[tuple[str, Note]]) -> str:
    """Each note under its title. <details> opens with no kernel and no script."""
    return "".join(
        f'<details style="margin-top: 0.3em"><summary style="cursor: pointer">{escape(title)}'
        f'</summary><div style="margin: 0.3em 1.1em">{note._body()}</div></details>'
        for title, note in notes
    )
