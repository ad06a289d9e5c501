"""Grade one submission: choose its file, restore it, run it, and note what is in doubt."""

import shutil
import tempfile
from html import escape
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .. import cells
from ..course import Course
from .execution import TIMEOUT, NotGraded, execute
from .files import Submission, choose
from .restore import restore


def autograde(
    course: Course, assignment: str, student: str, edition: NotebookNode, seconds: float
) -> NotebookNode:
    """The notebook with its outputs. It touches no gradebook, so several can run at once."""
    submitted = course.submitted(assignment, student)
    submission = choose(submitted, edition)
    notebook = restore(submission.notebook.cells, edition)
    notebook.metadata.update(_basis(course, submission))
    with tempfile.TemporaryDirectory(
        prefix=".grading-", dir=course.folder, ignore_cleanup_errors=True
    ) as scratch:
        for files in submitted, course.folder / "source" / assignment:
            if files.is_dir():
                unwanted = shutil.ignore_patterns("*.ipynb", ".*")
                shutil.copytree(files, scratch, ignore=unwanted, dirs_exist_ok=True)
        execute(notebook, Path(scratch), seconds, course.seed, course.references)

    require_setup(notebook)
    for cell in notebook.cells:
        error = cells.error_of(cell) if cells.is_test(cell) else None
        if error and error.ename == "InDoubt":
            cell.metadata.doubt = error.evalue
        elif error and error.ename == TIMEOUT:
            cell.metadata.doubt = "a faster machine might finish in time"
        elif cells.is_test(cell) and not error:
            cell.metadata.pop("doubt", None)
        elif cells.is_marked_by_hand(cell) and cells.is_blank(cell) and submission.others:
            cell.metadata.doubt = f"written answers may be in {', '.join(submission.others)}"
    if submission.doubt:
        next(filter(cells.is_graded, notebook.cells)).metadata.doubt = submission.doubt
    notebook.cells = [shown for cell in notebook.cells for shown in _with_its_doubt(cell)]
    return notebook


def require_setup(graded: NotebookNode) -> None:
    """If the setup cell failed, so did every test, whatever the answers."""
    for cell in graded.cells:
        if cells.name_of(cell) == "setup" and (error := cells.error_of(cell)):
            raise NotGraded(f"the setup cell raised {error.ename}")


def is_current(
    graded: NotebookNode, course: Course, submission: Submission | None, edition: NotebookNode
) -> bool:
    """Was this graded from the files, the tests and the seed as they now are?"""
    basis = _basis(course, submission) if submission else {}
    # Version 0.1.0 noted only the submission.
    is_same = all(graded.metadata.get(key, value) == value for key, value in basis.items())
    return is_same and "submission" in graded.metadata and _tests(graded) == _tests(edition)


def _with_its_doubt(cell: NotebookNode) -> list[NotebookNode]:
    """Formgrader shows no metadata, so the marker gets a cell."""
    if "doubt" not in cell.metadata:
        return [cell]
    words = (
        f"**In doubt:** {escape(cell.metadata.doubt)}. Give the cell below a score to settle it."
    )
    return [new_markdown_cell(words), cell]


def _basis(course: Course, submission: Submission) -> dict[str, str]:
    pictures = [cell.attachments for cell in submission.notebook.cells if cell.get("attachments")]
    return {
        "submission": cells.fingerprint(submission.notebook),
        "circumstances": cells.digest([course.seed, submission.doubt, submission.others, pictures]),
    }


def _tests(notebook: NotebookNode) -> dict[str, tuple[float, str]]:
    return {
        cells.name_of(c): (c.metadata.nbgrader.points, c.source if cells.is_test(c) else "")
        for c in filter(cells.is_graded, notebook.cells)
    }
