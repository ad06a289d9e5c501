"""The softmax-grade command."""

import argparse
import os
import re
import sys
import sysconfig
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from .problem import Problem


def parser() -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(prog="softmax-grade", description="Set and grade assignments.")
    commands = whole.add_subparsers(dest="command", required=True)
    new = commands.add_parser("new", help="make a course folder, overwriting nothing")
    new.add_argument("folder", type=Path, metavar="FOLDER")
    run = commands.add_parser("run", help="grade what has changed, and fill in the sheet")
    run.add_argument("assignment", metavar="ASSIGNMENT", help="such as 1_log_loss")
    run.add_argument("zip", nargs="?", type=Path, metavar="ZIP", help="from Canvas or Moodle")
    run.add_argument("--sheet", type=Path, metavar="FILE", help="the LMS's sheet, or a roster")
    run.add_argument("--column", default="", metavar="NAME", help="the sheet's column of scores")
    run.add_argument(
        "--again", nargs="*", metavar="ID", help="grade these students, or all, even if unchanged"
    )
    revise = commands.add_parser("revise", help="make the editions again from an edited source")
    revise.add_argument("assignment", metavar="ASSIGNMENT")
    return whole


def main() -> None:
    options = parser().parse_args()
    if not find_spec("nbgrader"):
        sys.exit(
            'Grading needs nbgrader. In the course\'s source, run: pip install ".[instructor]"'
        )
    # nbgrader calls alembic by name, and the environment may not have been activated.
    os.environ["PATH"] = os.pathsep.join(
        [sysconfig.get_path("scripts"), os.environ.get("PATH", "")]
    )
    try:
        lines = _new(options.folder) if options.command == "new" else _in_a_course(options)
    except Problem as problem:
        sys.exit(f"{_printable(str(problem))}\nNothing was changed.")
    except OSError as error:
        sys.exit(f"Cannot use {error.filename2 or error.filename}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to go on from here.")
    print(*map(_printable, lines), sep="\n")


def _new(folder: Path) -> list[str]:
    from . import editions
    from .course import Course

    made = editions.new(Course(folder.resolve()))
    return [f"{folder} is ready."] + [f"Hand out {folder / 'release' / n / n}.ipynb" for n in made]


def _in_a_course(options: argparse.Namespace) -> list[str]:
    from .._files import write_whole
    from . import editions
    from .course import SETTINGS, Course
    from .gradebook import batch, results
    from .gradebook.decisions import NEEDS_MARKING
    from .lms import report
    from .lms.intake import take_in

    course, name = Course(Path.cwd()), Path(options.assignment).stem
    if not (course.folder / SETTINGS).exists():
        raise Problem("This is not a course folder. Go to one, or make one with: softmax-grade new")
    if name not in course.assignments():
        raise Problem(
            f"There is no assignment {name}. There are {', '.join(course.assignments())}."
        )
    if options.command == "revise":
        editions.revise(course, name)
        course.adopt_todays_plugins()
        return [f"Made release/{name} and solution/{name}. Run again to grade by the new tests."]

    with course.gradebook() as gradebook:
        if unknown := set(options.again or []) - set(course.students_with_work(name)):
            raise Problem(f"There is no work in submitted/ from {', '.join(sorted(unknown))}.")
        edition = course.edition(name, gradebook)
        intake = take_in(
            course, gradebook, name, edition, options.zip, options.sheet, options.column
        )
        course.adopt_todays_plugins()
        again = course.students_with_work(name) if options.again == [] else options.again
        count, failures = batch.grade_class(course, gradebook, name, edition, again or [])
        everything = results.results(course, gradebook, failures)
        write_whole(course.folder / "grades.csv", results.as_csv(everything))
        rows = [row for row in everything if row.assignment == name]
        if not rows:
            return [f"There is no work for {name} yet. Give the zip from Canvas or Moodle."]
        tally = Counter(row.status for row in rows)
        lines = [
            f"Notebooks run: {count}.",
            f"grades.csv: {', '.join(f'{number} {status}' for status, number in tally.items())}.",
            *report.write_sheet(course, name, intake, rows),
            report.write_feedback(course, gradebook, name, edition, intake, rows),
        ]
    if troubles := report.attention(intake, rows):
        lines += ["", "Needs attention:", *(f"- {trouble}" for trouble in troubles)]
    if tally[NEEDS_MARKING]:
        lines += ["", f"Mark in Formgrader (jupyter lab), then: softmax-grade run {name}"]
    return lines


def _printable(line: str) -> str:
    """Students' names and files may hold a terminal's control codes, or letters that it lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line).encode(encoding, "replace").decode(encoding)
