"""What users hold from the released version must work with today's package."""

import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

RELEASE = "c15fba5"
ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The release's notebooks and their tests, without its package. Needs the git history."""
    command = ["git", "archive", "--format=zip", RELEASE, "notebooks", "tests", "docs"]
    archive = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    folder = tmp_path_factory.mktemp("released")
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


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
