"""Make a course folder, and the students' and solution editions of its assignments."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat.common import SchemaMismatchError
from nbgrader.preprocessors import ClearMarkScheme, LockCells
from traitlets.config import Config

from .._files import NOTEBOOKS, write_whole
from . import cells, students_copy
from .course import SETTINGS, Course
from .gradebook import adjustments
from .plugins import configure
from .problem import Problem
from .submission.execution import NotGraded, execute

TEMPLATE = NOTEBOOKS / "assignments"
PRIVATE = "seed.txt no-sandbox.txt gradebook.db* *.csv *.zip release/*.zip lms submitted replaced"
PRIVATE += " autograded feedback upload"


def new(course: Course) -> list[str]:
    """Add what the folder lacks. Returns the assignments whose editions were made."""
    files = {
        path.relative_to(TEMPLATE): path.read_bytes()
        for path in [TEMPLATE / SETTINGS, *TEMPLATE.glob("source/*/*.ipynb")]
    }
    files[Path(".gitignore")] = "".join(f"/{name}\n" for name in PRIVATE.split()).encode()
    files[Path(adjustments.FILE)] = adjustments.EMPTY
    files[Path(f"release/{students_copy.NAME}.zip")] = students_copy.as_zip()
    for file, content in files.items():
        if not (course.folder / file).exists():
            write_whole(course.folder / file, content)
    lacking = [
        name for name in course.assignments() if not course.notebook("release", name).exists()
    ]
    for name in lacking:
        revise(course, name, overwrite=False)
    return lacking


def revise(course: Course, assignment: str, overwrite: bool = True) -> None:
    """Make both editions from the source. All is tried on copies, so a failure changes nothing."""
    source = course.notebook("source", assignment)
    with tempfile.TemporaryDirectory(prefix=".revising-", dir=course.folder) as scratch:
        trial = Course(Path(scratch))
        shutil.copytree(source.parent, trial.folder / "run")
        try:
            notebook = nbformat.read(source, as_version=4)
            editions = {"solution": _solved(deepcopy(notebook), course, trial.folder / "run")}
            _copy_gradebook(course, trial)  # only now, since someone may be marking
            editions["release"] = _for_students(notebook, trial, assignment, course.config)
        except (
            ValueError,
            RuntimeError,
            KeyError,
            nbformat.ValidationError,
            SchemaMismatchError,
            NotGraded,
        ) as error:
            raise Problem(f"{source.name} cannot be used: {error}") from None
        course.keep_handout(assignment)
        for step, edition in editions.items():
            target = course.notebook(step, assignment)
            if overwrite or not target.exists():
                unwanted = shutil.ignore_patterns("*.ipynb", ".*", "__pycache__")
                shutil.copytree(source.parent, target.parent, ignore=unwanted, dirs_exist_ok=True)
                write_whole(target, nbformat.writes(edition).encode())
        course.keep_handout(assignment)
        _copy_gradebook(trial, course)


def _for_students(
    notebook: NotebookNode, course: Course, assignment: str, own: Config
) -> NotebookNode:
    """nbgrader's steps, which also enter the cells in the gradebook."""
    config = deepcopy(own)
    configure(config, course.folder)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(assignment)
        url = str(gradebook.engine.url)
    resources = {"nbgrader": {"assignment": assignment, "notebook": assignment, "db_url": url}}
    for step in config.GenerateAssignment.preprocessors:
        notebook, resources = step(config=config).preprocess(notebook, resources)
    return notebook


def _solved(notebook: NotebookNode, course: Course, folder: Path) -> NotebookNode:
    """The source after a run in which its own solutions must earn every point."""
    for step in LockCells(), ClearMarkScheme():
        notebook, _ = step.preprocess(notebook, {})
    notebook.metadata.pop("widgets", None)
    cells.label_tests(notebook)
    for cell in filter(cells.is_graded, notebook.cells):
        if not cell.metadata.nbgrader.get("points") and cells.name_of(cell) != cells.SETUP:
            raise ValueError(
                f"{cells.name_of(cell)} is worth 0. Set its Points, in Create Assignment."
            )
    execute(notebook, folder, course.conditions(confined=False))
    for cell in filter(cells.is_test, notebook.cells):
        if error := cells.error_of(cell):
            raise ValueError(
                f"its solution fails {cells.name_of(cell)}: {error.ename}: {error.evalue}"
            )
    return notebook


def _copy_gradebook(source: Course, target: Course) -> None:
    """In one transaction, and safely while Formgrader has the target open."""
    files = [course.folder / "gradebook.db" for course in (source, target)]
    if files[0].exists():
        with closing(sqlite3.connect(files[0])) as old, closing(sqlite3.connect(files[1])) as new:
            old.backup(new)
