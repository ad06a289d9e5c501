"""What a run hands back: scores, feedback, who needs attention, and what the class missed."""

import io
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from nbformat import NotebookNode

from ..._files import write_whole
from .. import cells
from ..course import Course
from ..feedback import content, formats
from ..gradebook.rows import GRADED, NEEDS_MARKING, NOT_GRADED, NOT_SUBMITTED, GradeRow
from .intake import Intake
from .sheet import CANVAS
from .upload import Upload, choose_scores

NAMED = 10  # students on one line
COMMONEST = 5  # tests, and mistakes, that a run ends with


def write_scores(
    course: Course,
    assignment: str,
    intake: Intake,
    rows: list[GradeRow],
    overwrite: Collection[str],
) -> tuple[Upload, list[str]]:
    """Returns what was chosen, and lines for the instructor."""
    sheet, target = intake.sheet, course.folder / "upload" / f"{assignment}.csv"
    if not sheet or sheet.column is None:
        target.unlink(missing_ok=True)
        return Upload(), ["No scores to upload: that needs Canvas's or Moodle's sheet as --sheet."]
    upload = choose_scores(sheet, intake.people, rows, intake.record.replaceable, overwrite)
    intake.record.save(course, assignment)
    write_whole(target, sheet.upload(upload.scores))
    already = f"; the sheet has {upload.unchanged} more already" if upload.unchanged else ""
    lines = [
        f'upload/{target.name}: "{sheet.header[sheet.column]}" for {len(upload.scores)}{already}.'
    ]
    if sheet.out_of not in (None, worth := rows[0].max_score):
        lines.append(f"The sheet is out of {sheet.out_of:g}, so scores are scaled from {worth:g}.")
    if upload.scores and not intake.has_new_sheet:
        lines.append(
            f"It goes by the sheet that you gave before. If anyone has since changed these scores "
            f"in {sheet.system}, pass a new one with --sheet before you upload."
        )
    return upload, lines


def write_feedback(
    course: Course,
    edition: NotebookNode,
    intake: Intake,
    rows: list[GradeRow],
    graded: Mapping[str, tuple[NotebookNode, Any]],
    withheld: Collection[str],
) -> str:
    """A page for each final score in feedback/, and a zip that the LMS takes back."""
    file, assignment = io.BytesIO(), rows[0].assignment
    senders = {sender.student: sender for sender in intake.record.senders.values()}
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for row in rows:
            student, sender = row.student_id, senders.get(row.student_id)
            path = course.notebook("feedback", assignment, student).with_suffix(".html")
            if row.status != GRADED or student in withheld:
                path.unlink(missing_ok=True)  # it would show a score that no longer stands
                continue
            parts = content.feedback(edition, row, graded.get(student))
            write_whole(path, page := formats.as_page(parts).encode(errors="replace"))
            if sender and sender.system == CANVAS:  # it returns a file under the notebook's name
                archive.writestr(f"{sender.prefix}feedback.ipynb", formats.as_notebook(parts))
            elif sender or not senders:
                archive.writestr(f"{sender.prefix if sender else f'{student}/'}feedback.html", page)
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
            if (row.remarks or status != GRADED) and not has_left:
                trouble = f"{status} ({row.remarks})" if row.remarks else status
                troubles.setdefault(trouble, []).append(row.who)
    if intake.unmatched:
        troubles["files that match no student"] = intake.unmatched
    return [
        f"{trouble}: {', '.join(names[:NAMED])}"
        + (f" and {len(names) - NAMED} more" if len(names) > NAMED else "")
        for trouble, names in troubles.items()
    ]


def commonest_failures(notebooks: Collection[NotebookNode]) -> list[str]:
    """The tests that most students failed, and the mistakes that most of them made."""
    tests: Counter[str] = Counter()
    makers = defaultdict(set)
    for student, notebook in enumerate(notebooks):
        for cell in filter(cells.error_of, filter(cells.is_test, notebook.cells)):
            tests[f"{cells.name_of(cell)}: {cells.subject_of(cell)}"] += 1
            for says in cell.metadata.get("explanation", {}).get("mistakes", []):
                makers[f"{cell.metadata.get('task', {}).get('function')}: {says}"].add(student)
    mistakes = Counter({words: len(students) for words, students in makers.items()})

    def listed(title: str, counts: Counter[str]) -> Iterable[str]:
        top = [f"- {n} of {len(notebooks)}, {words}" for words, n in counts.most_common(COMMONEST)]
        return ["", title, *top] if top else []

    return [*listed("Tests failed most:", tests), *listed("Mistakes made most:", mistakes)]
