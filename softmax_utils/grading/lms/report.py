"""What a run hands back: the filled sheet, the feedback, and who needs attention."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from ..._files import write_whole
from ..course import Course
from ..gradebook.decisions import GRADED, NEEDS_MARKING, NOT_GRADED, NOT_SUBMITTED, GradeRow
from ..submission import feedback
from .intake import Intake
from .upload import scores_to_upload

NAMED = 10  # students on one line


def write_sheet(course: Course, assignment: str, intake: Intake, rows: list[GradeRow]) -> list[str]:
    """Fill in the final scores. Returns lines for the instructor."""
    sheet, target = intake.sheet, course.folder / "upload" / f"{assignment}.csv"
    if not sheet or sheet.column is None:
        target.unlink(missing_ok=True)
        return [
            "No sheet to upload: that needs Canvas's gradebook or Moodle's worksheet as --sheet."
        ]
    scores, remarks = scores_to_upload(sheet, intake.people, rows)
    write_whole(target, sheet.filled_in(scores))
    column = sheet.rows[0][sheet.column]
    return [
        f'upload/{target.name}: "{column}" is filled in for {len(scores)}.',
        *remarks,
    ]


def write_feedback(
    course: Course,
    gradebook: Gradebook,
    assignment: str,
    edition: NotebookNode,
    intake: Intake,
    rows: list[GradeRow],
) -> str:
    """A page for each final score, in feedback/ and in a zip that the LMS takes back."""
    file = io.BytesIO()
    prefixes = {sender.student: sender.prefix for sender in intake.record.senders.values()}
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for row in rows:
            student = row.student_id
            path = course.notebook("feedback", assignment, student).with_suffix(".html")
            if row.status == GRADED and (graded := course.graded_notebook(assignment, student)):
                page = feedback.page(
                    edition, graded, gradebook.find_submission(assignment, student)
                )
                write_whole(path, page.encode(errors="replace"))
                archive.write(path, f"{prefixes.get(student, f'{student}/')}feedback.html")
            else:  # an earlier page would show a score that no longer stands
                path.unlink(missing_ok=True)
        count = len(archive.namelist())
    write_whole(course.folder / "upload" / f"{assignment}_feedback.zip", file.getvalue())
    return f"upload/{assignment}_feedback.zip: feedback for {count}."


def attention(intake: Intake, rows: list[GradeRow]) -> list[str]:
    """Students with the same trouble share a line."""
    troubles: dict[str, list[str]] = {}
    for status in NOT_GRADED, NEEDS_MARKING, GRADED, NOT_SUBMITTED:
        for row in (row for row in rows if row.status == status):
            has_left = (
                status == NOT_SUBMITTED and intake.sheet and row.student_id not in intake.people
            )
            if (row.notes or status != GRADED) and not has_left:
                trouble = f"{status} ({row.notes})" if row.notes else status
                troubles.setdefault(trouble, []).append(row.who)
    if intake.unmatched:
        troubles["files that match no student"] = intake.unmatched
    return [
        f"{trouble}: {', '.join(names[:NAMED])}"
        + (f" and {len(names) - NAMED} more" if len(names) > NAMED else "")
        for trouble, names in troubles.items()
    ]
