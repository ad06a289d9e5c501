"""Read the assignments, and run them in this process without nbgrader."""

import nbformat

from softmax_utils import grading
from tests import ROOT

COURSE = ROOT / "notebooks" / "assignments"
NAMES = sorted(path.parent.name for path in COURSE.glob("source/*/*.ipynb"))


def read(folder, name):
    return nbformat.read(folder / name / f"{name}.ipynb", as_version=4)


def cells(notebook):
    """The notebook's cells under their nbgrader ids."""
    return {c.metadata.nbgrader.grade_id: c for c in notebook.cells if "nbgrader" in c.metadata}


def points(notebook, cell_type):
    return sum(
        cell.metadata.nbgrader.get("points", 0)
        for cell in notebook.cells
        if cell.cell_type == cell_type
    )


def failures(name, answers, only="", hidden_only=False):
    """Run the solutions with `answers` swapped in, and return the exception of each failed test.

    `only` picks the tests whose ids start with it. `hidden_only` leaves out the visible examples.
    """
    namespace, failed = {"grading": grading}, {}
    for key, cell in cells(read(COURSE / "source", name)).items():
        if cell.cell_type != "code" or key in ("experiments", "fit"):
            continue
        visible, _, hidden = cell.source.partition("### BEGIN HIDDEN TESTS")
        if key == "setup" or cell.metadata.nbgrader.solution:
            exec(answers.get(key, visible), namespace)
        elif key.startswith(only):
            try:
                exec(hidden if hidden_only else cell.source, namespace)
            except Exception as error:
                failed[key] = error
    return failed
