"""Each student's status and score. Work that could not be graded never looks like a zero."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry

from .. import cells
from ..course import Course
from ..problem import Problem
from ..submission.autograde import is_current, require_setup
from ..submission.execution import TIMEOUT, NotGraded
from ..submission.files import choose
from . import adjustments
from .grades import unsettled
from .rows import GRADED, NEEDS_MARKING, NOT_GRADED, GradeRow
from .senders import LmsRecord, placeholder_id

ERROR_NOTES = {"Borrowed": "borrowed code in", TIMEOUT: "out of time in"}


def results(
    course: Course,
    gradebook: Gradebook,
    failures: Mapping[tuple[str, str], str] = {},
    only: tuple[str, str] | None = None,
) -> list[GradeRow]:
    """One for each assignment and student. With `only`, the other pairs are left blank.

    `failures` says why this run could not grade some.
    """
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
        record, worth = LmsRecord.load(course, name), assignment.max_score
        elsewhere = tuple(placeholder_id(other) for other in names if other != name)
        theirs = {s for s in people if not s.startswith(elsewhere)}
        for student in sorted(theirs | set(course.students_with_work(name))):
            result = GradeRow(name, student, *people[student])
            result.max_score = worth
            found.append(result)
            if only not in (None, (name, student)):
                continue
            try:
                if failure := failures.get((name, student)):
                    raise NotGraded(failure)
                notes = _fill_in(result, course, gradebook, edition, record.doubts.get(student, ""))
            except NotGraded as reason:
                result.status, notes = NOT_GRADED, [str(reason)]
            result.notes = "; ".join(dict.fromkeys(notes + record.notes.get(student, [])))
    gradebook.db.commit()
    return found


def read_adjustments(course: Course, gradebook: Gradebook) -> list[adjustments.Adjustment]:
    return adjustments.read(course.folder, {a.name: a.max_score for a in gradebook.assignments})


def _fill_in(
    result: GradeRow,
    course: Course,
    gradebook: Gradebook,
    edition: NotebookNode | None,
    lms_doubt: str,
) -> list[str]:
    """Returns the notes."""
    name, student = result.assignment, result.student_id
    folder, graded = course.submitted(name, student), course.graded_notebook(name, student)
    if not graded and not folder.exists():
        return []
    submission = choose(folder, edition, lms_doubt) if edition and folder.exists() else None
    if not graded:
        raise NotGraded("grading has not run, or the code crashed the kernel")
    if not is_current(graded, course, submission, edition or graded):
        raise NotGraded("changed since grading: run softmax-grade again")
    try:
        work = gradebook.find_submission(name, student)
    except MissingEntry:
        raise NotGraded("not in the gradebook: run softmax-grade with --again") from None
    require_setup(graded)  # version 0.1.0 stored such notebooks
    reasons = unsettled(work, graded)
    unmarked = {g.name for part in work.notebooks for g in part.grades if g.manual_score is None}
    notes = list(graded.metadata.get("notes", []))
    for cell in graded.cells:
        error = cells.error_of(cell)
        if error and error.ename in ERROR_NOTES and cells.is_test(cell):
            notes.append(f"{ERROR_NOTES[error.ename]} {cells.name_of(cell)}")
        if cell.metadata.get("mark_set_aside") and cells.name_of(cell) in unmarked:
            notes.append(f"{cells.name_of(cell)} has changed since it was marked")
        if reason := reasons.get(cells.name_of(cell)):
            notes.append(reason)
    result.status = NEEDS_MARKING if reasons else GRADED
    result.code_score, result.written_score = work.code_score, work.score - work.code_score
    result.late_penalty = work.late_submission_penalty
    result.score = max(0.0, work.score - work.late_submission_penalty)
    if seconds := round(work.total_seconds_late):
        notes.append(f"{timedelta(seconds=seconds)} late")
    return notes
