"""Settings and plugins that make nbgrader's own commands, and Formgrader, grade as we do."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader.api import Comment, Grade, Gradebook, MissingEntry
from nbgrader.converters.base import NbGraderException
from nbgrader.plugins import ExportPlugin
from traitlets.config import Config

from .._files import write_whole
from . import cells
from .course import Course
from .feedback import content, formats
from .gradebook import adjustments, grades
from .gradebook.results import read_adjustments, results
from .gradebook.rows import GradeRow, as_csv
from .gradebook.senders import LmsRecord
from .problem import Problem
from .submission import sandbox
from .submission.autograde import autograde
from .submission.execution import SECONDS

Processed = tuple[NotebookNode, dict[str, Any]]


def configure(c: Config, folder: Path) -> None:
    c.CourseDirectory.course_id = "softmax"
    c.CourseDirectory.root = str(folder)
    c.Execute.setdefault("timeout", SECONDS)
    c.GenerateAssignment.preprocessors = [
        stock.IncludeHeaderFooter,
        stock.LockCells,
        stock.ClearSolutions,
        stock.ClearOutput,
        stock.CheckCellMetadata,
        stock.ComputeChecksums,
        SaveCells,
        stock.ClearHiddenTests,
        stock.ClearMarkScheme,
        TidyRelease,
        stock.ComputeChecksums,
        stock.CheckCellMetadata,
    ]
    c.GenerateAssignment.exporter_class = Revise
    c.Autograde.sanitize_preprocessors = []
    c.Autograde.autograde_preprocessors = [Autograde, stock.AssignLatePenalties]
    c.GenerateFeedback.preprocessors = []
    c.GenerateFeedback.exporter_class = FeedbackPage
    c.ExportApp.plugin_class = GradeSheet


class Revise(Exporter):
    """Makes Formgrader's Generate button, and `generate_assignment`, do what `revise` does.

    nbgrader would delete the handout first. It makes its exporter before that, so the work is done
    here, and nbgrader is left with nothing to do.
    """

    def __init__(self, parent: Any, config: Config) -> None:
        from .editions import revise  # which needs this module

        super().__init__(parent=parent, config=config)
        course, folders, parent.assignments = _course(config), parent.assignments, {}
        for name in (Path(folder).name for folder in folders):
            if parent.force or not course.notebook("release", name).exists():
                try:
                    revise(course, name)
                except Problem as problem:
                    parent.log.error("%s Nothing was changed.", problem)
                    raise NbGraderException(str(problem)) from None


class SaveCells(stock.SaveCells):
    """nbgrader's own refuses a new cell once anything has been graded."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Processed:
        cells.label_tests(nb)
        return super().preprocess(nb, resources)

    def _create_notebook(self, nb: NotebookNode) -> None:
        book, where = self.gradebook, (self.notebook_id, self.assignment_id)
        try:
            notebook = book.find_notebook(*where)
        except MissingEntry:
            notebook = None
        if notebook and notebook.submissions:
            old = {cell.name for cell in notebook.source_cells}
            if gone := sorted(old - self.new_source_cells.keys()):
                raise Problem(
                    f"Work has been graded on {', '.join(gone)}, which the source no longer has. "
                    "Put that back, or give the new version a name of its own."
                )
            for name in self.new_source_cells.keys() - old:
                book.add_source_cell(name, *where, **self.new_source_cells[name])
                if name in self.new_grade_cells:
                    cell = book.add_grade_cell(name, *where, **self.new_grade_cells[name])
                    book.db.add_all(
                        Grade(cell_id=cell.id, notebook=w) for w in notebook.submissions
                    )
                if name in self.new_solution_cells:
                    cell = book.add_solution_cell(name, *where)
                    book.db.add_all(
                        Comment(cell_id=cell.id, notebook=w) for w in notebook.submissions
                    )
            book.db.commit()
        super()._create_notebook(nb)


class TidyRelease(stock.NbGraderPreprocessor):
    """Drop saved widgets, which can show a solution, and the gaps that hidden tests left."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Processed:
        nb.metadata.pop("widgets", None)
        nb.metadata.handout = list(map(cells.name_of, filter(cells.is_graded, nb.cells)))
        for cell in filter(cells.is_locked, nb.cells):
            cell.source = cell.source.rstrip()
        return nb, resources


class Autograde(stock.NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Processed:
        course, (assignment, student) = _course(self.config), _whose(resources)
        with course.gradebook() as gradebook:
            edition = course.edition(assignment, gradebook)
            conditions = course.conditions(confined=sandbox.is_available(course.folder))
            doubt = LmsRecord.load(course, assignment).doubts.get(student, "")
            graded = autograde(course, assignment, student, edition, conditions, doubt)
            grades.enter(gradebook, assignment, student, graded, edition, None)
        return graded, resources


class FeedbackPage(Exporter):
    def _file_extension_default(self) -> str:
        return ".html"

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **_: Any) -> Any:
        course, (assignment, student) = _course(self.config), _whose(resources)
        with course.gradebook() as gradebook:
            work = gradebook.find_submission(assignment, student)
            rows = _adjusted(course, gradebook, only=(assignment, student))
            row = next(r for r in rows if (r.assignment, r.student_id) == (assignment, student))
            parts = content.feedback(course.edition(assignment, gradebook), row, (nb, work))
        return formats.as_page(parts), self._init_resources(resources)


class GradeSheet(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        rows = [
            row
            for row in _adjusted(_course(self.config), gradebook)
            if not self.assignment or row.assignment in map(str, self.assignment)
            if not self.student or row.student_id in map(str, self.student)
        ]
        write_whole(Path(self.to or "grades.csv"), as_csv(rows))


def _adjusted(
    course: Course, gradebook: Gradebook, only: tuple[str, str] | None = None
) -> list[GradeRow]:
    rows = results(course, gradebook, only=only)
    adjustments.apply(read_adjustments(course, gradebook), rows)
    return rows


def _course(config: Config) -> Course:
    return Course(Path(config.CourseDirectory.root))


def _whose(resources: dict[str, Any]) -> tuple[str, str]:
    return resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
