"""`softmax-grade run`: take in, grade, adjust, and hand back."""

from argparse import Namespace
from collections import Counter

from .._files import write_whole
from .course import Course
from .gradebook import adjustments, batch
from .gradebook.results import read_adjustments, results
from .gradebook.rows import NEEDS_MARKING, GradeRow, as_csv
from .lms import report
from .lms.intake import Delivery, Intake, take_in
from .lms.sheet import MOODLE
from .problem import Problem
from .submission import sandbox


def run(course: Course, name: str, options: Namespace) -> list[str]:
    """Returns what to tell the instructor."""
    if options.accept_no_sandbox:
        write_whole(course.folder / sandbox.ACCEPTED, f"Accepted: {sandbox.RISK}\n".encode())
    conditions = course.conditions(confined=sandbox.is_available(course.folder))
    with course.gradebook() as gradebook:
        if unknown := set(options.again or []) - set(course.students_with_work(name)):
            raise Problem(f"There is no work in submitted/ from {', '.join(sorted(unknown))}.")
        edition, changes = course.edition(name, gradebook), read_adjustments(course, gradebook)
        given = Delivery(*(getattr(options, field) for field in Delivery._fields))
        intake = take_in(course, gradebook, name, edition, given)
        course.adopt_todays_plugins()
        if not (course.folder / adjustments.FILE).exists():
            write_whole(course.folder / adjustments.FILE, adjustments.EMPTY)
        again = course.students_with_work(name) if options.again == [] else options.again or []
        count, failures = batch.grade_class(course, gradebook, name, edition, again, conditions)
        everything = results(course, gradebook, failures)
        try:
            adjustments.apply(changes, everything)
        except Problem as problem:
            for stale in course.folder.glob(f"upload/{name}[._]*"):
                stale.unlink()
            problem.outcome = (
                "The work is graded, but there is nothing to upload until you mend that."
            )
            raise
        write_whole(course.folder / "grades.csv", as_csv(everything))
        if not (rows := [row for row in everything if row.assignment == name]):
            return [f"There is no work for {name} yet. Give the zip from Canvas or Moodle."]
        graded = {
            row.student_id: (notebook, gradebook.find_submission(name, row.student_id))
            for row in rows
            if row.code_score is not None
            and (notebook := course.graded_notebook(name, row.student_id))
        }
        overwrite = (
            [row.student_id for row in rows] if options.overwrite == [] else options.overwrite
        )
        upload, of_scores = report.write_scores(course, name, intake, rows, overwrite or [])
        of_feedback = report.write_feedback(course, edition, intake, rows, graded, upload.disputed)
    tally = Counter(row.status for row in rows)
    lines = [f"Notebooks run: {count}."]
    if replaced := [row.who for row in rows if row.student_id in intake.replaced]:
        lines.append(f"The zip replaced the work of {', '.join(replaced)}; see replaced/.")
    lines += [f"grades.csv: {', '.join(f'{n} {status}' for status, n in tally.items())}."]
    lines += [*of_scores, of_feedback]
    if troubles := report.attention(intake, rows) + upload.troubles + _unseen(course, intake, rows):
        lines += ["", "Needs attention:", *(f"- {trouble}" for trouble in troubles)]
    if tally[NEEDS_MARKING]:
        lines += ["", f"Mark in Formgrader (jupyter lab), then: softmax-grade run {name}"]
    return lines + report.commonest_failures([notebook for notebook, _ in graded.values()])


def _unseen(course: Course, intake: Intake, rows: list[GradeRow]) -> list[str]:
    """What the instructor may count on, but this run cannot do."""
    troubles, sheet = [], intake.sheet
    if sheet and sheet.system == MOODLE and "Identifier" not in sheet.header:
        troubles.append(
            "the worksheet is not in English, so check it yourself for drafts and late work"
        )
    if course.config.LateSubmissionPlugin or course.config.AssignLatePenalties:
        notes = intake.record.notes
        late = [
            r.who
            for r in rows
            if not (r.late_penalty or r.adjustments)
            and any(n.endswith("late") for n in notes.get(r.student_id, []))
        ]
        if late:
            troubles.append(
                "nbgrader's late penalty needs a timestamp.txt, which no LMS gives. "
                f"Enter one in adjustments.csv for {', '.join(late)}"
            )
    return troubles
