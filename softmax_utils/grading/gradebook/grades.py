"""Enter a graded notebook in the gradebook. A grade belongs to the answer that it was given for.

A table of our own notes which answer each grade is for, and keeps those of replaced answers.
It is in the gradebook's file, so that both change together.
"""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import determine_grade
from sqlalchemy import text

from .. import cells
from .decisions import HandGrade, answer_fingerprints, carried_over, needs_marking

TABLE = """CREATE TABLE IF NOT EXISTS softmax_answers
    (assignment TEXT, student TEXT, record TEXT, PRIMARY KEY (assignment, student))"""
READ = "SELECT record FROM softmax_answers WHERE assignment = :assignment AND student = :student"
WRITE = "INSERT OR REPLACE INTO softmax_answers VALUES (:assignment, :student, :record)"
MOVE = "UPDATE softmax_answers SET student = :new WHERE assignment = :assignment AND student = :old"


def enter(
    gradebook: Gradebook,
    assignment: str,
    student: str,
    notebook: NotebookNode,
    earlier: NotebookNode | None,
) -> None:
    """`earlier` is the notebook last graded, which tells what version 0.1.0's grades were for."""
    gradebook.update_or_create_student(student)
    with gradebook.db.no_autoflush:  # or SQLAlchemy warns of the half-made submission
        (work,) = gradebook.update_or_create_submission(assignment, student).notebooks
    grades, comments = (
        {item.name: item for item in items} for items in (work.grades, work.comments)
    )
    whose = {"assignment": assignment, "student": student}
    gradebook.db.execute(text(TABLE))
    stored = gradebook.db.execute(text(READ), whose).scalar()
    first_record: Any = [answer_fingerprints(earlier) if earlier else {}, {}]
    before, set_aside = json.loads(stored) if stored else first_record
    now = answer_fingerprints(notebook)
    given = {name: _given(grades.get(name), comments.get(name)) for name in now}
    standing = carried_over(given, before, now, set_aside)
    for cell in notebook.cells:
        if (name := cells.name_of(cell)) not in now:
            continue
        grade, comment, doubt = grades.get(name), comments.get(name), "doubt" in cell.metadata
        if comment:
            is_stub = cells.is_skipped(cell) and cells.is_blank(cell)
            comment.auto_comment = "No response." if is_stub and not doubt else None
            comment.manual_comment = standing[name].comment
        if grade:
            grade.manual_score, grade.extra_credit, _ = standing[name]
            grade.auto_score = score = determine_grade(cell)[0]
            if before.get(name) != now[name]:
                grade.needs_manual_grade = needs_marking(score, doubt, standing[name], bool(before))
    withdrawn = [name for name in now if given[name] not in (standing[name], HandGrade())]
    if withdrawn:
        notebook.metadata.notes += [f"changed since it was marked: {', '.join(withdrawn)}"]
    gradebook.db.execute(text(WRITE), whose | {"record": json.dumps([now, set_aside])})
    gradebook.db.commit()


def transfer(gradebook: Gradebook, assignment: str, old: str, new: str) -> None:
    """Put a submission, with its grades, under another student's id."""
    student = gradebook.update_or_create_student(new)
    for work in gradebook.assignment_submissions(assignment):
        if work.student_id == old:
            work.student = student
    gradebook.db.execute(text(TABLE))
    gradebook.db.execute(text(MOVE), {"assignment": assignment, "old": old, "new": new})
    gradebook.db.commit()


def _given(grade: Any, comment: Any) -> HandGrade:
    score, extra = (grade.manual_score, grade.extra_credit) if grade else (None, None)
    return HandGrade(score, extra, (comment.manual_comment or None) if comment else None)
