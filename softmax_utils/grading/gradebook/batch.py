"""Grade a class on all the cores. Each result is saved as it comes, so a run can be resumed."""

import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, as_completed

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties
from tqdm import tqdm

from ..._files import write_whole
from ..course import Course
from ..submission.autograde import autograde, is_current
from ..submission.execution import SECONDS, NotGraded
from ..submission.files import choose
from . import grades

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
KERNELS = min(CORES, 8)


def grade_class(
    course: Course,
    gradebook: Gradebook,
    assignment: str,
    edition: NotebookNode,
    again: Collection[str],
) -> tuple[int, dict[tuple[str, str], str]]:
    """Grade what has changed, and the students in `again`. Returns how many, and the failures."""
    seconds = course.config.Execute.get("timeout", SECONDS)
    entered = {work.student_id for work in gradebook.assignment_submissions(assignment)}
    waiting = [
        student
        for student in course.students_with_work(assignment)
        if student in again
        or student not in entered
        or _has_changed(course, assignment, student, edition)
    ]
    failures = {}
    course.seed  # noqa: B018 (if there is none, pick it before the threads can race to)
    # Threads are enough, since each waits on a kernel that is a process of its own.
    pool = ThreadPoolExecutor(KERNELS)
    try:
        jobs = {pool.submit(autograde, course, assignment, s, edition, seconds): s for s in waiting}
        for job in tqdm(as_completed(jobs), "Grading", len(jobs), unit="file", disable=not jobs):
            student = jobs.pop(job)
            try:
                graded = job.result()
            except NotGraded as reason:
                failures[assignment, student] = str(reason)
            except Exception as error:  # one strange file must not stop the class
                failures[assignment, student] = f"{type(error).__name__}: {str(error)[:200]}"
            else:
                _save(course, gradebook, assignment, student, graded)
    finally:
        pool.shutdown(cancel_futures=True)
    return len(waiting) - len(failures), failures


def _has_changed(course: Course, assignment: str, student: str, edition: NotebookNode) -> bool:
    try:
        submission = choose(course.submitted(assignment, student), edition)
    except NotGraded:
        return True
    graded = course.graded_notebook(assignment, student)
    return not graded or not is_current(graded, course, submission, edition)


def _save(
    course: Course, gradebook: Gradebook, assignment: str, student: str, graded: NotebookNode
) -> None:
    """The file comes last, so that work is graded again if this is cut short."""
    grades.enter(
        gradebook, assignment, student, graded, course.graded_notebook(assignment, student)
    )
    if gradebook.find_submission(assignment, student).total_seconds_late:
        whose = {"assignment": assignment, "notebook": assignment, "student": student}
        resources = {"nbgrader": whose | {"db_url": str(gradebook.engine.url)}}
        AssignLatePenalties(config=course.config).preprocess(graded, resources)
    path = course.notebook("autograded", assignment, student)
    if path.exists():
        path.chmod(0o644)  # nbgrader leaves it read-only, and Windows would not replace that
    write_whole(path, nbformat.v4.writes(graded, ensure_ascii=True).encode())
