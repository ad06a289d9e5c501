"""Enter a graded notebook in the gradebook, where each answer meets the mark that it was given.

A table of our own keeps the marks by answer. It is in the gradebook's file, so that both change
together.
"""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import determine_grade
from sqlalchemy import text

from .. import cells
from .marks import Fingerprint, Mark, fingerprints, recall, remember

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
    edition: NotebookNode,
    earlier: NotebookNode | None,
) -> None:
    """`earlier` is the notebook last graded, which tells what an older version's marks were for."""
    gradebook.update_or_create_student(student)
    with gradebook.db.no_autoflush:  # or SQLAlchemy warns of the half-made submission
        (work,) = gradebook.update_or_create_submission(assignment, student).notebooks
    grades, comments = (
        {item.name: item for item in items} for items in (work.grades, work.comments)
    )
    whose = {"assignment": assignment, "student": student}
    gradebook.db.execute(text(TABLE))
    record = json.loads(gradebook.db.execute(text(READ), whose).scalar() or "[{}, {}]")
    before, marks = _read(record, fingerprints(earlier, edition) if earlier else {})
    now = fingerprints(notebook, edition)
    for cell in (cell for cell in notebook.cells if cells.name_of(cell) in now):
        name, doubt = cells.name_of(cell), "doubt" in cell.metadata
        grade, comment = grades.get(name), comments.get(name)
        given = _given(grade, comment)
        # With no record of what a mark was for, it stays, to be confirmed.
        for old in before.get(name, [now[name]._replace(grounds="")]):
            remember(marks, given, not (grade and grade.needs_manual_grade), old)
        mark, is_confirmed = recall(marks, now[name])
        if given[:3] not in (mark[:3], Mark()[:3]):
            cell.metadata.mark_set_aside = True
        if comment:
            is_stub = cells.is_skipped(cell) and cells.is_blank(cell)
            comment.auto_comment = "No response." if is_stub and not doubt else None
            comment.manual_comment = mark.comment
        if grade:
            grade.manual_score, grade.extra_credit = mark.score, mark.extra_credit
            grade.auto_score = determine_grade(cell)[0]
            is_open = grade.auto_score is None or doubt
            grade.needs_manual_grade = is_open if mark.score is None else not is_confirmed
    record = json.dumps({"fingerprints": now, "marks": marks})
    gradebook.db.execute(text(WRITE), whose | {"record": record})
    gradebook.db.commit()


def unsettled(work: Any, graded: NotebookNode) -> dict[str, str]:
    """The cells that keep a submission from being final, each with the reason, if it needs one.

    They are flagged for Formgrader, which drops its flag even when a score is cleared.
    """
    doubts = {cells.name_of(cell): cell.metadata.get("doubt", "") for cell in graded.cells}
    found = {}
    for grade in (grade for part in work.notebooks for grade in part.grades):
        name, score = grade.name, grade.manual_score
        if score is None and (grade.needs_manual_grade or doubts.get(name)):
            found[name] = doubts.get(name, "")
        elif score is not None and score > grade.max_score:
            found[name] = f"{name} has {score:g}, but is worth {grade.max_score:g}"
        elif grade.needs_manual_grade:
            found[name] = f"confirm the score of {name}, as what it rested on has changed"
        grade.needs_manual_grade = name in found
    return found


def transfer(gradebook: Gradebook, assignment: str, old: str, new: str) -> None:
    """Put a submission, with its grades, under another student's id."""
    student = gradebook.update_or_create_student(new)
    for work in gradebook.assignment_submissions(assignment):
        if work.student_id == old:
            work.student = student
    gradebook.db.execute(text(TABLE))
    gradebook.db.execute(text(MOVE), {"assignment": assignment, "old": old, "new": new})
    gradebook.db.commit()


def _read(
    record: Any, of_the_file: dict[str, Fingerprint]
) -> tuple[dict[str, list[Fingerprint]], dict[str, Mark]]:
    """What each cell's score in the gradebook was given for, and all the marks that are kept."""
    if isinstance(record, dict):
        before = {name: [Fingerprint(*own)] for name, own in record["fingerprints"].items()}
        return before, {key: Mark(*mark) for key, mark in record["marks"].items()}
    # Version 0.2.0 kept a list of the two, and 0.1.0 nothing but the graded file.
    keys, set_aside = record
    keys = keys or {name: own.earlier for name, own in of_the_file.items()}
    before = {name: [Fingerprint(key, key, key)] for name, key in keys.items()}
    for name, own in of_the_file.items():
        if own.earlier == keys.get(name):
            before[name].append(own)
    return before, {key: Mark(*mark)._replace(grounds=key) for key, mark in set_aside.items()}


def _given(grade: Any, comment: Any) -> Mark:
    score, extra = (grade.manual_score, grade.extra_credit) if grade else (None, None)
    return Mark(score, extra, (comment.manual_comment or None) if comment else None)
