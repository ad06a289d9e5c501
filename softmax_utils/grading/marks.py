"""Enter a graded notebook in the gradebook. A mark belongs to the answer that it was given for.

A table of our own notes which answer each mark is for, and keeps the marks of replaced answers, so
they return if that answer does. It is in the gradebook's file, so that both change together.
"""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import determine_grade
from sqlalchemy import text

from . import cells

TABLE = """CREATE TABLE IF NOT EXISTS softmax_answers
    (assignment TEXT, student TEXT, record TEXT, PRIMARY KEY (assignment, student))"""
READ = "SELECT record FROM softmax_answers WHERE assignment = :assignment AND student = :student"
WRITE = "INSERT OR REPLACE INTO softmax_answers VALUES (:assignment, :student, :record)"
MOVE = "UPDATE softmax_answers SET student = :new WHERE assignment = :assignment AND student = :old"
NO_MARK = None, None, None


def enter(
    gradebook: Gradebook,
    assignment: str,
    student: str,
    notebook: NotebookNode,
    earlier: NotebookNode | None,
) -> None:
    """`earlier` is the notebook last graded, which tells what version 0.1.0's marks were for."""
    gradebook.update_or_create_student(student)
    with gradebook.db.no_autoflush:  # or SQLAlchemy warns of the half-made submission
        (work,) = gradebook.update_or_create_submission(assignment, student).notebooks
    grades, comments = (
        {item.name: item for item in items} for items in (work.grades, work.comments)
    )
    whose = {"assignment": assignment, "student": student}
    gradebook.db.execute(text(TABLE))
    stored = gradebook.db.execute(text(READ), whose).scalar()
    record: Any = json.loads(stored) if stored else [_answers(earlier) if earlier else {}, {}]
    before, set_aside = record
    now, withdrawn = _answers(notebook), []
    for cell in notebook.cells:
        if (name := cells.name_of(cell)) not in now:
            continue
        grade, comment, doubt = grades.get(name), comments.get(name), "doubt" in cell.metadata
        if before and before.get(name) != now[name]:
            if (mark := _mark(grade, comment)) != NO_MARK:
                set_aside[before.get(name, "")] = mark
                withdrawn.append(name)
            _give(grade, comment, *set_aside.pop(now[name], NO_MARK))
        if comment:
            is_stub = cells.is_skipped(cell) and cells.is_blank(cell)
            comment.auto_comment = "No response." if is_stub and not doubt else None
        if grade:
            grade.auto_score = determine_grade(cell)[0]
            if before.get(name) != now[name]:
                is_open = grade.auto_score is None or doubt
                # With no record at all, a mark could be for any answer.
                grade.needs_manual_grade = is_open if grade.manual_score is None else not before
    if withdrawn:
        notebook.metadata.notes += [f"changed since it was marked: {', '.join(withdrawn)}"]
    gradebook.db.execute(text(WRITE), whose | {"record": json.dumps([now, set_aside])})
    gradebook.db.commit()


def transfer(gradebook: Gradebook, assignment: str, old: str, new: str) -> None:
    """Put a submission, with its marks, under another student's id."""
    student = gradebook.update_or_create_student(new)
    for work in gradebook.assignment_submissions(assignment):
        if work.student_id == old:
            work.student = student
    gradebook.db.execute(text(TABLE))
    gradebook.db.execute(text(MOVE), {"assignment": assignment, "old": old, "new": new})
    gradebook.db.commit()


def _answers(notebook: NotebookNode) -> dict[str, str]:
    """A fingerprint of all that a marker would have gone by, for each cell that takes a mark."""
    added = [cell.source for cell in notebook.cells if not cells.name_of(cell)]
    fingerprints, answer = {}, None
    for cell in notebook.cells:
        if cells.is_answer(cell):
            answer = cell.source.replace("< ", "<").strip(), cell.get("attachments") or None
        elif not cells.is_graded(cell):
            continue
        basis = [cells.name_of(cell), answer, cell.metadata.nbgrader.get("points")]
        if cells.is_test(cell):
            basis += [cells.error_of(cell) is None]
        if doubt := cell.metadata.get("doubt"):
            basis += [doubt, added]
        elif cells.is_marked_by_hand(cell) and cells.is_blank(cell):
            basis += [added]
        fingerprints[cells.name_of(cell)] = cells.digest(basis)
    return fingerprints


def _mark(grade: Any, comment: Any) -> tuple[Any, ...]:
    scores = (grade.manual_score, grade.extra_credit) if grade else (None, None)
    return *scores, (comment.manual_comment or None) if comment else None


def _give(
    grade: Any, comment: Any, score: float | None, extra: float | None, words: str | None
) -> None:
    if grade:
        grade.manual_score, grade.extra_credit = score, extra
    if comment:
        comment.manual_comment = words
