"""Each student's status and score. Work that could not be graded never looks like a zero."""

import csv
import io
from collections.abc import Mapping
from dataclasses import astuple, fields
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry

from .. import cells
from ..course import Course
from ..problem import Problem
from ..submission.autograde import is_current, require_setup
from ..submission.execution import TIMEOUT, NotGraded
from ..submission.files import choose
from .decisions import NOT_GRADED, GradeRow, status_of
from .senders import LmsRecord, placeholder_id

ERROR_NOTES = {"Borrowed": "borrowed code in", TIMEOUT: "out of time in"}


def results(
    course: Course, gradebook: Gradebook, failures: Mapping[tuple[str, str], str] = {}
) -> list[GradeRow]:
    """One for each student and assignment. `failures` says why this run could not grade some."""
    people: dict[str, Any] = {
        s.id: (s.last_name, s.first_name, s.email) for s in gradebook.students
    }
    people = {p.name: () for p in course.folder.glob("submitted/[!.]*") if p.is_dir()} | people
    names = [assignment.name for assignment in gradebook.assignments]
    found = []
    for assignment in gradebook.assignments:
        name = assignment.name
        try:
            edition = course.edition(name, gradebook)
        except Problem:  # the grades stand, though nothing more can be graded
            edition = None
        record = LmsRecord.load(course, name)
        elsewhere = tuple(placeholder_id(other) for other in names if other != name)
        theirs = {s for s in people if not s.startswith(elsewhere)}
        for student in sorted(theirs | set(course.students_with_work(name))):
            result = GradeRow(name, student, *people[student])
            result.max_score = assignment.max_score
            try:
                if failure := failures.get((name, student)):
                    raise NotGraded(failure)
                notes = _fill_in(result, course, gradebook, edition)
            except NotGraded as reason:
                result.status, notes = NOT_GRADED, [str(reason)]
            result.notes = "; ".join(dict.fromkeys(notes + record.notes.get(student, [])))
            found.append(result)
    return found


def _fill_in(
    result: GradeRow, course: Course, gradebook: Gradebook, edition: NotebookNode | None
) -> list[str]:
    """Returns the notes."""
    name, student = result.assignment, result.student_id
    folder, graded = course.submitted(name, student), course.graded_notebook(name, student)
    if not graded and not folder.exists():
        return []
    submission = choose(folder, edition) if edition and folder.exists() else None
    if not graded:
        raise NotGraded("grading has not run, or the code crashed the kernel")
    if not is_current(graded, course, submission, edition or graded):
        raise NotGraded("changed since grading: run softmax-grade again")
    try:
        work = gradebook.find_submission(name, student)
    except MissingEntry:
        raise NotGraded("not in the gradebook: run softmax-grade with --again") from None
    require_setup(graded)  # version 0.1.0 stored such notebooks
    unsettled = {g.name for part in work.notebooks for g in part.grades if g.needs_manual_grade}
    notes = list(graded.metadata.get("notes", []))
    for cell in graded.cells:
        error = cells.error_of(cell)
        if error and error.ename in ERROR_NOTES and cells.is_test(cell):
            notes.append(f"{ERROR_NOTES[error.ename]} {cells.name_of(cell)}")
        if "doubt" in cell.metadata and cells.name_of(cell) in unsettled:
            notes.append(cell.metadata.doubt)
    result.status = status_of(unsettled)
    result.code_score, result.written_score = work.code_score, work.score - work.code_score
    result.late_penalty = work.late_submission_penalty
    result.score = max(0.0, work.score - work.late_submission_penalty)
    return [*notes, "late"] if work.total_seconds_late else notes


def as_csv(rows: list[GradeRow]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(field.name for field in fields(GradeRow))
    writer.writerows(map(_inert, astuple(row)) for row in rows)
    # Without the byte-order mark, Excel garbles names that are not ASCII.
    return file.getvalue().encode("utf-8-sig")


def _inert(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, even in quotes."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
