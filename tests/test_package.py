"""The installed package, away from the checkout."""

import os
import subprocess
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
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


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_install_lay_out_and_run_every_lesson(tmp_path, source):
    package = wheel_from_sdist(tmp_path) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run("uv", "venv", "--quiet", cwd=tmp_path)
    run("uv", "pip", "install", "--quiet", package, cwd=tmp_path)
    programs, folder = tmp_path / ".venv/bin", tmp_path / "mes leçons"
    start = [programs / "softmax-tutorial", folder, "--no-launch"]

    run(*start, cwd=tmp_path, **ASCII_LOCALE)
    lessons = sorted(path.name for path in folder.glob("*.ipynb"))
    assert lessons == sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))
    run(programs / "jupyter-execute", *lessons, cwd=folder, **ASCII_LOCALE)

    (folder / lessons[0]).write_text("my work")
    run(*start, cwd=tmp_path)
    assert (folder / lessons[0]).read_text() == "my work"

    if source == "wheel":
        run("uv", "pip", "install", "--quiet", f"{package}[instructor]", cwd=tmp_path)
        run(programs / "softmax-grade", "new", "mon cours", cwd=tmp_path, **ASCII_LOCALE)
        assert len(list(tmp_path.glob("mon cours/release/*/*.ipynb"))) == 3
