"""What users hold from the released version must work with today's package."""

import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from made_up_class import NAME, after, filled_in, grades, hand_in, mark, nbgrader, softmax_grade
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

RELEASE = "c15fba5"
ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The release's notebooks and their tests, without its package."""
    return from_the_release(tmp_path_factory.mktemp("released"), "notebooks", "tests", "docs")


def from_the_release(folder, *parts, release=RELEASE):
    """Needs the git history."""
    command = ["git", "archive", "--format=zip", release, *parts]
    archive = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


@pytest.mark.parametrize("number", [6, 7, 8, 9, 10])
def test_a_lesson_of_version_2_runs(tmp_path, number):
    folder = from_the_release(tmp_path, "notebooks", release="49b6b27")
    (path,) = folder.glob(f"notebooks/{number:02}*.ipynb")
    NotebookClient(nbformat.read(path, 4)).execute(cwd=path.parent)


@pytest.mark.parametrize("number", range(1, 9))
def test_a_released_lesson_runs(released, number):
    (path,) = released.glob(f"notebooks/0{number}*.ipynb")
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if number in (6, 7) and re.search("su.train|≈", cell.source):
            # A training figure may move, as the changelog says. The rest of its cell must run.
            cell.source = re.sub(r"^( *)assert ", r"\1_ = ", cell.source, flags=re.MULTILINE)
    NotebookClient(notebook).execute(cwd=path.parent)


def test_a_released_course_folder_gives_the_same_verdicts(released):
    """Its grading code tells allowed helpers from borrowed code by the package's module names."""
    command = [sys.executable, "-m", "pytest", "-q", "tests/test_assignments.py"]
    subprocess.run(command, cwd=released, check=True)


@pytest.fixture(scope="module")
def old_course(tmp_path_factory):
    """Graded, marked and exported by the release's own code and package."""
    root = from_the_release(tmp_path_factory.mktemp("old"), "notebooks", "softmax_utils")
    course, old = root / "notebooks/assignments", {"env": os.environ | {"PYTHONPATH": str(root)}}
    nbgrader(course, "generate_assignment", "*", **old)
    hand_in(course, "marked", filled_in(course, shift="If a<b, it cancels.", focal_loss=None))
    hand_in(course, "waiting", filled_in(course, clipping="Nothing."))
    (course / "students.csv").write_text("id,last_name\nmarked,Lee\nabsent,Wu\n")
    nbgrader(course, "db", "student", "import", "students.csv", **old)
    nbgrader(course, "autograde", NAME, **old)
    mark(course, "marked", "shift", 3.5)
    mark(course, "marked", "focal_loss-values", 1)
    nbgrader(course, "export", **old)
    return course


@pytest.mark.parametrize("in_the_clone", [False, True])
def test_a_released_course_folder_keeps_its_scores_and_goes_on(old_course, tmp_path, in_the_clone):
    course = shutil.copytree(old_course, tmp_path / "course")
    if in_the_clone:  # `git pull` takes the grading code away, and brings today's sources
        shutil.rmtree(course / "grading")
        shutil.copytree(ROOT / "notebooks/assignments", course, dirs_exist_ok=True)
    exported = (old_course / "grades.csv").read_bytes()
    assert grades(old_course)["marked"]["score"] == "36.5"
    (course / "grades.csv").unlink()
    nbgrader(course, "export")
    assert (course / "grades.csv").read_bytes() == exported
    for options, ran in ([], "run: 0."), (["--again"], "run: 2."):
        assert ran in softmax_grade(course, "run", NAME, *options)
        assert (course / "grades.csv").read_bytes() == exported

    # New sources must never replace the tasks that the class was given.
    softmax_grade(course, "revise", NAME, succeeds=not in_the_clone)
    softmax_grade(course, "run", NAME)
    assert (course / "grades.csv").read_bytes() == exported

    comparison = new_code_cell("from softmax_utils import softmax")
    hand_in(course, "absent", after(filled_in(old_course), "softmax", comparison))
    softmax_grade(course, "run", NAME)
    assert grades(course)["absent"]["score"] == "40.0"
    for name, points in ("2_gradients", "40.0"), ("3_classifier", "38.0"):
        hand_in(course, "absent", filled_in(old_course, name), name)
        softmax_grade(course, "run", name)
        assert grades(course, name)["absent"]["score"] == points
