"""What users hold from the released version must work with today's package."""

import io
import os
import pickle
import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from nbformat.v4 import new_code_cell

from softmax_utils.launcher.folder import copy_lessons, lesson_in_progress
from tests import ROOT
from tests.helpers.lessons import code_of, execute
from tests.helpers.made_up_class import (
    NAME,
    after,
    filled_in,
    grades,
    hand_in,
    mark,
    nbgrader,
    softmax_grade,
)

VERSIONS = {1: "c15fba5", 2: "49b6b27"}
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Each version's notebooks and package, from the git history."""
    folders = {version: tmp_path_factory.mktemp("released") for version in VERSIONS}
    for version, commit in VERSIONS.items():
        command = ["git", "archive", "--format=zip", commit, "notebooks", "softmax_utils"]
        zipfile.ZipFile(io.BytesIO(subprocess.check_output(command, cwd=ROOT))).extractall(
            folders[version]
        )
    return folders


def by_the_release(folder):
    return {"env": os.environ | {"PYTHONPATH": str(folder)}}


def python(folder, code):
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.filterwarnings("ignore")
def test_a_released_lesson_folder_opens_and_its_lessons_run(released, version, tmp_path):
    python(
        released[version],
        f"from softmax_utils.launcher import main; main([{str(tmp_path)!r}, '--no-launch'])",
    )
    theirs = {path: path.read_bytes() for path in tmp_path.glob("*.ipynb")}
    copy_lessons(tmp_path)
    assert lesson_in_progress(tmp_path).name == "01_softmax_definition.ipynb"
    for path, content in theirs.items():
        assert path.read_bytes() == content
        names = {"__name__": "__main__"}
        for cell in code_of(path):
            if version == 1 and re.search("su.train|≈", cell):
                # A training figure may move, as the changelog says. The rest of its cell must run.
                cell = re.sub(r"^( *)assert ", r"\1_ = ", cell, flags=re.MULTILINE)
            execute(cell, names)


def test_a_pickled_model_predicts_the_same(released):
    code = """import pickle, sys, pandas, softmax_utils as su
X, y = su.datasets.spiral()
X, y = pandas.DataFrame(X, columns=["u", "v"]), y.astype(str)
models = [su.train(X, y, epochs=9, hidden=hidden) for hidden in (None, 8)]
pickle.dump([(m, X, m.predict_proba(X), m.predict(X)) for m in models], sys.stdout.buffer)"""
    for model, X, P, labels in pickle.loads(python(released[2], code)):
        assert np.array_equal(model.predict_proba(X), P) and (model.predict(X) == labels).all()


def test_a_course_folder_of_version_2_keeps_its_scores(released, tmp_path):
    old = by_the_release(released[2])
    softmax_grade(tmp_path, "new", ".", **old)
    for student, words in ("marked", "It cancels."), ("waiting", "No idea."):
        hand_in(tmp_path, student, filled_in(tmp_path, shift=words, focal_loss=None))
    softmax_grade(tmp_path, "run", NAME, **old)
    mark(tmp_path, "marked", "shift", 3.5)
    for words in (
        "Changed.",
        "It cancels.",
    ):  # the release sets the mark aside; today's code finds it
        hand_in(tmp_path, "marked", filled_in(tmp_path, shift=words, focal_loss=None))
        assert "run: 1." in softmax_grade(tmp_path, "run", NAME, **old if "Ch" in words else {})
    mark(tmp_path, "waiting", "focal_loss-values", 1)
    source = tmp_path / "source" / NAME / f"{NAME}.ipynb"
    source.write_text(source.read_text().replace("A colleague", "A friend"))
    softmax_grade(tmp_path, "revise", NAME)
    softmax_grade(tmp_path, "run", NAME, "--again")
    outcomes = [(row["status"], row["score"]) for row in grades(tmp_path).values()]
    assert outcomes == [("graded", "35.5"), ("needs marking", "33.0")]


@pytest.fixture(scope="module")
def old_course(released):
    """Graded, marked and exported by the release's own code and package."""
    course, old = released[1] / "notebooks/assignments", by_the_release(released[1])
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
    else:  # its old code must not run, but its own right results still count
        (course / "grading/watch.py").write_text("lines_run = own_work = None")
        with (course / "grading/reference.py").open("a") as references:
            references.write("\nmacro_f1 = lambda *_: -1\n")
    exported = (old_course / "grades.csv").read_bytes()
    assert grades(old_course)["marked"]["score"] == "36.5"
    (course / "grades.csv").unlink()
    for options, ran in ([], "run: 0."), (["--again"], "run: 2."):
        assert ran in softmax_grade(course, "run", NAME, *options)
        assert (course / "grades.csv").read_bytes() == exported

    # New sources must never replace the tasks that the class was given.
    softmax_grade(course, "revise", NAME, succeeds=not in_the_clone)
    softmax_grade(course, "run", NAME)
    assert (course / "grades.csv").read_bytes() == exported

    comparison = new_code_cell("from softmax_utils import softmax")
    hand_in(course, "absent", after(filled_in(old_course), "softmax", comparison))
    nbgrader(course, "autograde", NAME)
    nbgrader(course, "export")
    assert grades(course)["absent"]["score"] == "40.0"
    for name, points in (
        ("2_gradients", "40.0"),
        ("3_classifier", "38.0" if in_the_clone else "31.0"),
    ):
        hand_in(course, "absent", filled_in(old_course, name), name)
        softmax_grade(course, "run", name)
        assert grades(course, name)["absent"]["score"] == points
