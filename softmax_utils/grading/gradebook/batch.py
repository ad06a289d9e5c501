"""Grade a class on all the cores. Each result is saved as it comes, so a run can be resumed."""

import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, as_completed

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties
from tqdm import tqdm

from ..._files import write_whole
from ..course import Course
from ..submission.autograde import autograde, is_current
from ..submission.execution import Conditions, NotGraded
from ..submission.files import choose
from . import grades
from .senders import LmsRecord

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
KERNELS = min(CORES, 8)
OPEN_FILES = 4096


def grade_class(
    course: Course,
    gradebook: Gradebook,
    assignment: str,
    edition: NotebookNode,
    again: Collection[str],
    conditions: Conditions,
) -> tuple[int, dict[tuple[str, str], str]]:
    """Grade what has changed, and the students in `again`. Returns how many, and the failures."""
    doubts = defaultdict(str, LmsRecord.load(course, assignment).doubts)
    entered = {work.student_id for work in gradebook.assignment_submissions(assignment)}
    waiting = [
        student
        for student in course.students_with_work(assignment)
        if student in again
        or student not in entered
        or _has_changed(course, assignment, student, edition, doubts[student])
    ]
    failures = {}
    if waiting:
        _prepare(course)
    # Threads are enough, since each waits on a kernel that is a process of its own.
    pool = ThreadPoolExecutor(KERNELS)
    try:
        jobs = {
            pool.submit(autograde, course, assignment, s, edition, conditions, doubts[s]): s
            for s in waiting
        }
        for job in tqdm(as_completed(jobs), "Grading", len(jobs), unit="file", disable=not jobs):
            student = jobs.pop(job)
            try:
                graded = job.result()
            except NotGraded as reason:
                failures[assignment, student] = str(reason)
            except Exception as error:  # one strange file must not stop the class
                failures[assignment, student] = f"{type(error).__name__}: {str(error)[:200]}"
            else:
                _save(course, gradebook, assignment, student, graded, edition)
    finally:
        pool.shutdown(cancel_futures=True)
    _assign_late_penalties(course, gradebook, assignment)
    return len(waiting) - len(failures), failures


def _prepare(course: Course) -> None:
    if sys.platform != "win32":
        import resource

        # Eight kernels hold about 200 files open, and macOS allows 256 unless it is asked.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    # A confined kernel cannot save the modules that it compiles, so each would compile them anew.
    imports = "import ipykernel.kernelapp, softmax_utils.grading.kernel.examples, numpy.testing"
    subprocess.run([sys.executable, "-c", imports], cwd=course.folder, capture_output=True)


def _assign_late_penalties(course: Course, gradebook: Gradebook, assignment: str) -> None:
    """nbgrader's own, from a due date and a timestamp.txt. They follow the marks, so are redone."""
    folders = CourseDirectory(config=course.config)
    for work in gradebook.assignment_submissions(assignment):
        submitted = str(course.submitted(assignment, work.student_id))
        work.timestamp = folders.get_existing_timestamp(submitted) or work.timestamp
        if work.timestamp and work.duedate:
            gradebook.db.commit()
            whose = {"assignment": assignment, "notebook": assignment, "student": work.student_id}
            resources = {"nbgrader": whose | {"db_url": str(gradebook.engine.url)}}
            AssignLatePenalties(config=course.config).preprocess(
                nbformat.v4.new_notebook(), resources
            )
    gradebook.db.commit()


def _has_changed(
    course: Course, assignment: str, student: str, edition: NotebookNode, lms_doubt: str
) -> bool:
    try:
        submission = choose(course.submitted(assignment, student), edition, lms_doubt)
    except NotGraded:
        return True
    graded = course.graded_notebook(assignment, student)
    return not graded or not is_current(graded, course, submission, edition)


def _save(
    course: Course,
    gradebook: Gradebook,
    assignment: str,
    student: str,
    graded: NotebookNode,
    edition: NotebookNode,
) -> None:
    """The file comes last, so that work is graded again if this is cut short."""
    grades.enter(
        gradebook, assignment, student, graded, edition, course.graded_notebook(assignment, student)
    )
    path = course.notebook("autograded", assignment, student)
    if path.exists():
        path.chmod(0o644)  # nbgrader leaves it read-only, and Windows would not replace that
    write_whole(path, nbformat.v4.writes(graded, ensure_ascii=True).encode())
