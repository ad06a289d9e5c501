"""The lessons and a handout, with the versions that Colab has. Its own front end is not here."""

import os
import subprocess
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from softmax_utils.grading import students_copy
from softmax_utils.launcher.folder import FOLD
from softmax_utils.launcher.save_hook import WIDGET_VIEW
from tests import ROOT
from tests.helpers.made_up_class import NAME, filled_in, grades, hand_in, softmax_grade

pytestmark = pytest.mark.slow
# Python and the first four are from Colab's backend-info of August 2026.
PYTHON = "3.13"
LIBRARIES = ["ipywidgets==7.7.1", "ipython==7.34.0", "numpy==2.1.3", "pandas==2.2.3"]
LIBRARIES += ["ipykernel<7", "jupyter-client<8", "matplotlib", "nbformat", "pooch", "scipy", "tqdm"]
LESSONS = [path for path in sorted(ROOT.glob("notebooks/*.ipynb")) if path.name[:2] != "11"]
REPOSITORY = "https://github.com/owner/course"


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    """A folder with such a Python and its kernel, and the branch that the workflow publishes."""
    from website import colab

    folder = tmp_path_factory.mktemp("colab")
    python = folder / "bin/python"
    subprocess.run(
        ["uv", "venv", "--quiet", "--seed", "--no-project", "--python", PYTHON, folder], check=True
    )
    subprocess.run(
        ["uv", "pip", "install", "--quiet", "--python", python, *LIBRARIES], cwd=folder, check=True
    )
    subprocess.run(
        [python, "-m", "ipykernel", "install", "--sys-prefix", "--name", "colab"], check=True
    )
    colab.write_branch(folder / "branch", LESSONS, REPOSITORY)
    return folder


def run(notebook, runtime, folder, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(runtime / "share/jupyter"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    NotebookClient(notebook, kernel_name="colab", skip_cells_with_tag="").execute(
        cwd=folder, env=dict(os.environ)
    )


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_installs_the_course_and_runs(runtime, lesson, tmp_path, monkeypatch):
    notebook = nbformat.read(runtime / "branch" / lesson.name, 4)
    text = "".join(cell.source for cell in notebook.cells)
    assert FOLD in text and not any(cell.get("outputs") for cell in notebook.cells)
    assert "Run All Above" not in text and "](0" not in text and "](../" not in text
    assert f"{REPOSITORY}/raw/colab/softmax_tutorial-" in notebook.cells[0].source
    notebook.cells[0].source = notebook.cells[0].source.replace(
        f"{REPOSITORY}/raw/colab", str(runtime / "branch")
    )
    notebook.cells.append(
        new_code_cell("import ipywidgets; assert ipywidgets.__version__ == '7.7.1'")
    )
    run(notebook, runtime, tmp_path, monkeypatch)
    models = notebook.metadata.get("widgets", {}).get("application/vnd.jupyter.widget-state+json")
    for cell in notebook.cells:
        if cell.cell_type == "code" and "explorers." in cell.source:
            assert cell.outputs[-1].data[WIDGET_VIEW]["model_id"] in models["state"]


def test_the_wheel_has_no_answers_to_the_assignments(runtime):
    names = zipfile.ZipFile(next(runtime.glob("branch/*.whl"))).namelist()
    assert not [name for name in names if "answer_key" in name or "assignments" in name]


def test_a_handout_is_done_and_checked_as_it_says_and_then_graded(runtime, tmp_path, monkeypatch):
    softmax_grade(tmp_path, "new", "course")
    course, content = tmp_path / "course", tmp_path / "content"
    content.mkdir()
    (content / "softmax-tutorial.zip").write_bytes(students_copy.as_zip())
    subprocess.run(
        [runtime / "bin/pip", "uninstall", "--quiet", "--yes", "softmax-tutorial"], check=True
    )
    notebook = filled_in(course, shift="So.", ruled_out="Thus.")
    install = "%pip install --no-deps softmax-tutorial.zip"
    assert install in notebook.cells[1].source
    notebook.cells.insert(
        2, new_code_cell(f"{install}\nimport sys; sys.modules['google.colab'] = sys")
    )
    run(notebook, runtime, content, monkeypatch)
    assert "File > Download" in notebook.cells[-1].outputs[-1].data["text/plain"]
    notebook.nbformat_minor = 0  # as Colab saves it, with each id in its cell's metadata
    for cell in notebook.cells:
        cell.metadata.id = cell.pop("id")
    nbformat.write(notebook, content / f"{NAME} (1).ipynb")
    run(notebook, runtime, content, monkeypatch)
    assert "is fit to hand in" in notebook.cells[-1].outputs[-1].data["text/plain"]
    hand_in(course, "ann", notebook)
    softmax_grade(course, "run", NAME)
    assert (grades(course)["ann"]["code_score"], grades(course)["ann"]["notes"]) == ("40.0", "")
