"""A new lesson needs its own modules, and no change to any other."""

import shutil
import subprocess
import sys
from pathlib import Path

import softmax_utils

PACKAGE = Path(softmax_utils.__file__).parent


def test_a_new_lessons_modules_are_found(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name)
    for part in "plots", "explorers":
        (copy / part / "lesson99.py").write_text("def novelty(): return 99")
    (copy / "exercises/lesson99.py").write_text("EXERCISES = []")
    code = (
        "from softmax_utils import exercises, explorers, plots;"
        "assert plots.novelty() == explorers.novelty() == 99;"
        "assert 'Lesson 99' in exercises.progress(99).message"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_each_lesson_has_one_name_in_every_part():
    lessons = sorted(
        f"lesson{path.name[:2]}" for path in PACKAGE.parent.glob("notebooks/[0-9]*.ipynb")
    )
    for part in "plots", "explorers", "exercises":
        assert sorted(path.stem for path in PACKAGE.glob(f"{part}/lesson*.py")) == lessons
