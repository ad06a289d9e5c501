"""Find the notebook among the files that a student handed in, whatever they are called."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from .. import cells
from .execution import NotGraded
from .restore import descends_from, is_answered, is_retired


class Submission(NamedTuple):
    notebook: NotebookNode
    doubt: str  # why this may be the wrong file, if it may
    others: dict[str, str]  # the files that are not notebooks, each with a digest
    rivals: list[str]  # a digest of each notebook that may be the one meant


def read_notebook(content: bytes) -> NotebookNode | None:
    try:
        notebook = nbformat.v4.to_notebook(nbformat.reader.parse_json(content))
        is_whole = all(
            isinstance(cell.source, str) and isinstance(cell.metadata, dict) and cell.cell_type
            for cell in notebook.cells
        )
        return notebook if is_whole else None
    except (ValueError, AttributeError, TypeError, KeyError, RecursionError):
        return None


def is_for(notebook: NotebookNode, edition: NotebookNode) -> bool:
    """Does it have the edition's title, or one of its answer cells?"""
    telling = [cell for cell in edition.cells if cells.is_answer(cell)] + edition.cells[:1]
    return any(
        (cells.is_answer(cell) and cells.name_of(cell) == cells.name_of(original))
        or (not cells.is_blank(cell) and _first_line(cell) == _first_line(original))
        for original in telling
        for cell in notebook.cells
    )


def choose(folder: Path, edition: NotebookNode, lms_doubt: str = "") -> Submission:
    """The notebook with the most answers or, among equals, the one that looks latest."""
    files = [p for p in sorted(folder.rglob("*")) if p.is_file() and not _is_clutter(p, folder)]
    notebooks = {path: read_notebook(path.read_bytes()) for path in files}
    damaged = [p for p, nb in notebooks.items() if not nb and ".ipynb" in p.name.lower()]
    fitting = {path: nb for path, nb in notebooks.items() if nb and is_for(nb, edition)}
    if not fitting:
        if damaged:
            raise NotGraded(f"{damaged[0].name} is not a readable notebook")
        listed = ", ".join(path.name for path in files) or "the folder is empty"
        raise NotGraded(f"no file is this assignment's notebook: {listed}")

    def rank(path: Path) -> tuple[int, list[int]]:
        work = _work(fitting[path], edition)
        return len(work), [int(number) for number in re.findall(r"\d+", path.name)]

    best = max(fitting, key=rank)
    chosen = _work(fitting[best], edition)
    rivals = damaged + [
        path
        for path, notebook in notebooks.items()
        if notebook and not _work(notebook, edition) <= chosen
    ]
    names = ", ".join(path.name for path in rivals)
    doubts = [f"graded {best.name}, but {names} may be the one meant" if rivals else "", lms_doubt]
    return Submission(
        fitting[best],
        "; ".join(filter(None, doubts)),
        {path.name: _digest(path) for path, notebook in notebooks.items() if not notebook},
        list(map(_digest, rivals)),
    )


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _work(notebook: NotebookNode, edition: NotebookNode) -> set[str]:
    """The text of each cell that the student wrote."""
    return {
        cell.source.strip()
        for cell in notebook.cells
        if not cells.is_blank(cell)
        and not is_retired(cell, edition)
        and all(is_answered(cell, o) for o in edition.cells if descends_from(cell, o))
    }


def _first_line(cell: NotebookNode) -> str:
    return cell.source.strip().partition("\n")[0]


def _is_clutter(path: Path, folder: Path) -> bool:
    parts = path.relative_to(folder).parts
    return path.name == "timestamp.txt" or any(part.startswith((".", "__")) for part in parts)
