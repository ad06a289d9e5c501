"""Grade one submission: choose its file, restore it, run it, and note what is in doubt."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .. import cells
from ..course import Course
from .execution import TIMEOUT, Conditions, NotGraded, execute
from .files import Submission, choose
from .restore import restore


def autograde(
    course: Course,
    assignment: str,
    student: str,
    edition: NotebookNode,
    conditions: Conditions,
    lms_doubt: str,
) -> NotebookNode:
    """The notebook with its outputs. It touches no gradebook, so several can run at once."""
    submitted = course.submitted(assignment, student)
    submission = choose(submitted, edition, lms_doubt)
    notebook = restore(submission.notebook.cells, edition)
    notebook.metadata.update(_basis(course, submission, edition))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for files in submitted, course.folder / "source" / assignment:
            if files.is_dir():
                unwanted = shutil.ignore_patterns("*.ipynb", ".*")
                shutil.copytree(files, scratch, ignore=unwanted, dirs_exist_ok=True)
        execute(notebook, Path(scratch), conditions)
    require_setup(notebook)
    note_doubts(notebook, submission)
    notebook.cells = list(for_the_marker(notebook, submission, edition))
    return notebook


def note_doubts(notebook: NotebookNode, submission: Submission) -> None:
    others = ", ".join(submission.others)
    for cell in notebook.cells:
        error = cells.error_of(cell) if cells.is_test(cell) else None
        if error and error.ename == "InDoubt":
            cell.metadata.doubt = error.evalue
        elif error and error.ename == TIMEOUT:
            cell.metadata.doubt = "a faster machine might finish in time"
        elif cells.is_test(cell) and not error:
            cell.metadata.pop("doubt", None)
        elif cells.is_marked_by_hand(cell) and cells.is_blank(cell) and others:
            cell.metadata.doubt = f"written answers may be in {others}"
            cell.metadata.setdefault("answer_may_be_in", []).extend(submission.others.values())
    if others:
        notebook.metadata.notes += [f"came with {others}"]
    doubts = [submission.doubt]
    if not any(
        cells.is_added(c) or cells.is_answer(c) and not cells.is_skipped(c) for c in notebook.cells
    ):
        doubts.append("the file is an untouched handout; was it saved?")
    if marked := [cell for cell in notebook.cells if cells.has_solution_markers(cell)]:
        names = dict.fromkeys(cells.name_of(cell) or "an added cell" for cell in marked)
        doubts.append(f"the solution's markers are in {', '.join(names)}")
    if doubt := "; ".join(filter(None, doubts)):
        first = next(filter(cells.is_graded, notebook.cells))  # the setup cell
        first.metadata.update(doubt=doubt, about_the_file=[doubt, submission.rivals])


def for_the_marker(
    notebook: NotebookNode, submission: Submission, edition: NotebookNode
) -> Iterator[NotebookNode]:
    """Formgrader shows no metadata, so doubts and rubrics get cells."""
    if submission.others:
        files = cells.literal(", ".join(submission.others))
        yield new_markdown_cell(f"{cells.FOR_THE_MARKER} this came with {files}, in `submitted/`.")
    for cell in notebook.cells:
        if doubt := cell.metadata.get("doubt"):
            words = f"{cells.literal(doubt)}. Give the cell below a score to settle it."
            yield new_markdown_cell(f"{cells.IN_DOUBT} {words}")
        yield cell
        if rubric := edition.metadata.get("rubrics", {}).get(cells.name_of(cell)):
            yield new_markdown_cell(f"{cells.FOR_THE_MARKER} the solution edition says\n\n{rubric}")


def require_setup(graded: NotebookNode) -> None:
    """If the setup cell failed, so did every test, whatever the answers."""
    for cell in graded.cells:
        if cells.name_of(cell) == cells.SETUP and (error := cells.error_of(cell)):
            raise NotGraded(f"the setup cell raised {error.ename}")


def is_current(
    graded: NotebookNode, course: Course, submission: Submission | None, edition: NotebookNode
) -> bool:
    """Was this graded from the files, the tests and the seed as they now are?"""
    basis = _basis(course, submission, edition) if submission else {}
    # Earlier versions noted less.
    is_same = all(graded.metadata.get(key, value) == value for key, value in basis.items())
    return is_same and "submission" in graded.metadata and _tests(graded) == _tests(edition)


def _basis(course: Course, submission: Submission, edition: NotebookNode) -> dict[str, str]:
    pictures = [cell.attachments for cell in submission.notebook.cells if cell.get("attachments")]
    others = list(submission.others)
    return {
        "submission": cells.fingerprint(submission.notebook),
        "circumstances": cells.digest([course.seed, submission.doubt, others, pictures]),
        "other_files": cells.digest([list(submission.others.values()), submission.rivals]),
        "edition": cells.digest([cells.fingerprint(edition), edition.metadata.get("rubrics")]),
    }


def _tests(notebook: NotebookNode) -> dict[str, tuple[float, str]]:
    return {
        cells.name_of(c): (c.metadata.nbgrader.points, c.source if cells.is_test(c) else "")
        for c in filter(cells.is_graded, notebook.cells)
    }
