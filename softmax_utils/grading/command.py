"""The softmax-grade command."""

import argparse
import os
import re
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from .._files import PACKAGE
from .problem import Problem

FLAGS = {
    "--partial": "the zip has only some of the class; the rest have not withdrawn",
    "--allow-older": "let the zip replace newer work",
    "--accept-no-sandbox": "without bubblewrap, let students' code run as you, from now on",
}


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
    run.add_argument(
        "--overwrite", nargs="*", metavar="ID", help="replace scores that were changed in the LMS"
    )
    for flag, meaning in FLAGS.items():
        run.add_argument(flag, action="store_true", help=meaning)
    revise = commands.add_parser("revise", help="make the editions again from an edited source")
    revise.add_argument("assignment", metavar="ASSIGNMENT")
    return whole


def main() -> None:
    options = parser().parse_args()
    if not (PACKAGE / "grading/answer_key").is_dir():
        sys.exit("This is the students' copy of the course. To grade, clone its repository.")
    if not all(map(find_spec, ["nbgrader", "latex2mathml", "mdit_py_plugins"])):
        sys.exit('Grading needs more libraries. In the clone, run: pip install ".[instructor]"')
    # nbgrader calls alembic by name, and the environment may not have been activated.
    os.environ["PATH"] = os.pathsep.join(
        [sysconfig.get_path("scripts"), os.environ.get("PATH", "")]
    )
    try:
        lines = _new(options.folder) if options.command == "new" else _in_a_course(options)
    except Problem as problem:
        sys.exit(f"{_printable(str(problem))}\n{problem.outcome}")
    except OSError as error:
        sys.exit(f"Cannot use {error.filename2 or error.filename}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to go on from here.")
    print(*map(_printable, lines), sep="\n")


def _new(folder: Path) -> list[str]:
    from . import editions, students_copy
    from .course import Course

    made = editions.new(Course(folder.resolve()))
    files = [f"{students_copy.NAME}.zip", *(f"{name}/{name}.ipynb" for name in made)]
    return [f"{folder} is ready.", *(f"Hand out {folder / 'release' / file}" for file in files)]


def _in_a_course(options: argparse.Namespace) -> list[str]:
    from . import editions
    from .course import SETTINGS, Course
    from .run import run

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
        return [
            f"Made release/{name} and solution/{name}. Run again to grade by the new tests.",
            "Marks keep their numbers, so if you changed a question's points, review its marks.",
        ]
    return run(course, name, options)


def _printable(line: str) -> str:
    """Students' names and files may hold a terminal's control codes, or letters that it lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line).encode(encoding, "replace").decode(encoding)
