"""Students' notebooks, and the files of Canvas and Moodle, made to their published layouts."""

import csv
import html
import io
import re
import subprocess
import sys
import zipfile

import nbformat

from tests.helpers.assignments import cells, read

NAME = "1_log_loss"
COMMAND = [sys.executable, "-c", "from softmax_utils.grading.command import main; main()"]
MOODLE_HEADER = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
MOODLE_HEADER += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]


def softmax_grade(course, *arguments, succeeds=True, **options):
    """All that the command prints."""
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, cwd=course, capture_output=True, encoding="utf-8", **options)
    assert (done.returncode == 0) == succeeds and "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def nbgrader(course, *arguments, **options):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=course, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stderr


def filled_in(course, name=NAME, **answers):
    """The student edition with the code solved, except as `answers` says. None leaves a stub."""
    notebook, source = read(course / "release", name), cells(read(course / "source", name))
    for key, cell in cells(notebook).items():
        if cell.metadata.nbgrader.solution:
            answer = answers.get(key, source[key].source if cell.cell_type == "code" else None)
            cell.source = (
                cell.source if answer is None else re.sub(r" *### .* SOLUTION\n?", "", answer)
            )
    return notebook


def after(notebook, key, *added):
    place = next(
        i for i, cell in enumerate(notebook.cells) if cell.get("id") == cells_id(notebook, key)
    )
    notebook.cells[place + 1 : place + 1] = added
    return notebook


def cells_id(notebook, key):
    return next(
        c.id for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == key
    )


def as_bytes(file):
    return file if isinstance(file, bytes) else nbformat.v4.writes(file).encode()


def hand_in(course, student, notebook, name=NAME, file=None):
    path = course / "submitted" / student / name / (file or f"{name}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(notebook))


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, as_bytes(file))
    return path


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def grades(course, name=NAME):
    header, *rows = rows_of(course / "grades.csv")
    return {row[1]: dict(zip(header, row, strict=True)) for row in rows if row[0] == name}


def mark(course, student, cell, score, name=NAME, comment=None):
    """As Formgrader does."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "softmax") as gradebook:
        grade = gradebook.find_grade(cell, name, name, student)
        grade.manual_score = score
        grade.needs_manual_grade = score is None and grade.auto_score is None
        if comment:
            gradebook.find_comment(cell, name, name, student).manual_comment = comment
        gradebook.db.commit()


def page_text(page):
    return html.unescape(re.sub(r"<[^>]*>", " ", page.decode()))


def snapshot(course):
    files = (path for path in course.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path: path.read_bytes() for path in files}


class Canvas:
    """People are (number, first name, last name)."""

    column = 6

    @staticmethod
    def uploaded(row):
        return [*row[:5], row[6]]

    @staticmethod
    def student(person):
        return str(person[0])

    @staticmethod
    def file(person, name, late=False, copy=0):
        number, first, last = person
        sortable = re.sub(r"\W", "", last + first).lower()
        return f"{sortable}{'_LATE' * late}_{number}_{90000 + 10 * number + copy}_{name}"

    @staticmethod
    def sheet(people, late=()):
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (70)"]
        return [
            [*header, "1_log_loss (71)", "2_gradients (72)", "Current Score"],
            [""] * 6 + ["Manual Posting", "", ""],
            ["    Points Possible", "", "", "", "", "10.00", "50.00", "50.00", "(read only)"],
            *(
                [f"{last}, {first}", str(n), f"00{n}", f"u{n}", "A", "7.00", "", "", "70"]
                for n, first, last in people
            ),
            ["Student, Test", "999", "", "f00", "A", "", "", "", ""],
        ]


class Moodle:
    column = 4
    uploaded = list

    @staticmethod
    def student(person):
        return f"u{person[0]}@example.org"

    @staticmethod
    def file(person, name, late=False, copy=0):
        return f"{person[1]} {person[2]}_{person[0]}_assignsubmission_file/{name}"

    @staticmethod
    def sheet(people, late=()):
        def row(n, first, last):
            status = "Submitted for grading" + " - 2 hours late" * (n in late)
            return [
                f"Participant {n}",
                f"{first} {last}",
                f"u{n}@example.org",
                status,
                "",
                "50.00",
                "Yes",
                "-",
                "-",
            ]

        return [list(MOODLE_HEADER), *(row(*person) for person in people)]
