"""The installed package, away from the checkout."""

import os
import shutil
import subprocess
import zipfile

import pytest

from tests import ROOT
from tests.helpers.made_up_class import NAME, filled_in, grades, hand_in

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
pytestmark = pytest.mark.slow


def run(*command, cwd, **environment):
    inherited = {key: value for key, value in os.environ.items() if key != "VIRTUAL_ENV"}
    subprocess.run(command, cwd=cwd, env=inherited | environment, check=True)


def wheel_from_sdist(folder):
    run("uv", "build", "--quiet", "--out-dir", folder, cwd=ROOT)
    (wheel,) = folder.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert wheel.stat().st_size < 10e6
    assert "softmax_utils/py.typed" in names
    assert sum("/assignments/" in name for name in names) == 4  # three sources and the settings
    return wheel


def test_the_wheel_runs_every_lesson_on_the_lowest_versions(tmp_path):
    wheel, programs, folder = (
        wheel_from_sdist(tmp_path),
        tmp_path / ".venv/bin",
        tmp_path / "leçons",
    )
    run("uv", "venv", "--quiet", cwd=tmp_path)
    install = ["uv", "pip", "install", "--quiet", "--python", programs / "python"]
    lowest = ["--resolution", "lowest-direct", "-r", "pyproject.toml", "--group", "test"]
    run(*install, *lowest, wheel, cwd=ROOT)
    run(programs / "softmax-tutorial", folder, "--no-launch", cwd=tmp_path, **ASCII_LOCALE)
    lessons = sorted(ROOT.glob("notebooks/*.ipynb"))
    assert sorted(path.name for path in folder.glob("*.ipynb")) == [path.name for path in lessons]
    for lesson in lessons:  # with their stored outputs, for nbval to compare
        shutil.copy(lesson, folder)
    (needs_pytorch,) = folder.glob("11*")
    said = subprocess.run([programs / "jupyter-execute", needs_pytorch], capture_output=True).stderr
    assert b"This lesson needs PyTorch and transformers" in said[-200:]
    needs_pytorch.unlink()
    nbval = [
        "--nbval",
        "--nbval-current-env",
        f"--nbval-sanitize-with={ROOT}/tests/nbval_masks.cfg",
    ]
    run(programs / "pytest", "-q", *nbval, cwd=folder, **ASCII_LOCALE)
    library = [
        "tests/maths",
        "tests/drawing",
        "tests/training/test_training.py",
        "-k",
        "not points",
    ]
    run(programs / "pytest", "-q", "-n0", *library, cwd=ROOT)

    run(*install, f"{wheel}[instructor]", cwd=tmp_path)
    run(programs / "softmax-grade", "new", "mon cours", cwd=tmp_path, **ASCII_LOCALE)
    assert len(list(tmp_path.glob("mon cours/release/*/*.ipynb"))) == 3
    course = tmp_path / "mon cours"
    hand_in(course, "ann", filled_in(course))
    run(programs / "softmax-grade", "run", NAME, cwd=course, **ASCII_LOCALE)
    assert grades(course)["ann"]["score"] == "40.0"

    shutil.unpack_archive(course / "release/softmax-tutorial.zip", tmp_path)
    run(
        "uv", "run", "--quiet", "softmax-tutorial", "--no-launch", cwd=tmp_path / "softmax-tutorial"
    )
    run(
        "uv",
        "run",
        "jupyter-execute",
        f"softmax-lessons/{lessons[2].name}",
        cwd=tmp_path / "softmax-tutorial",
    )


def test_an_install_from_git_runs_a_lesson(tmp_path):
    run("uv", "venv", "--quiet", cwd=tmp_path)
    run("uv", "pip", "install", "--quiet", f"git+{ROOT.as_uri()}", cwd=tmp_path)
    run(tmp_path / ".venv/bin/softmax-tutorial", ".", "--no-launch", cwd=tmp_path)
    run(tmp_path / ".venv/bin/jupyter-execute", *tmp_path.glob("01*.ipynb"), cwd=tmp_path)
