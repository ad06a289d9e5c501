"""The softmax-tutorial command: copy the lessons to a folder, and open JupyterLab there."""

import argparse
import hashlib
import json
import os
import sys
from pathlib import Path

from ._lessons import RECORDS

PACKAGE = Path(__file__).parent
# A wheel carries the lessons inside the package; a clone keeps them beside it.
LESSONS = PACKAGE / "lessons" if (PACKAGE / "lessons").is_dir() else PACKAGE.parent / "notebooks"


def edition(path: Path) -> str:
    """A short name for this version of a lesson's text and code."""
    cells = json.loads(path.read_bytes())["cells"]
    return hashlib.sha256(json.dumps([cell["source"] for cell in cells]).encode()).hexdigest()[:8]


def copy_lessons(folder: Path) -> list[str]:
    """Add what is missing and overwrite nothing. Returns news of lessons with a newer version."""
    # An empty file here for each edition handed out tells a newer lesson from a learner's edits.
    receipts = folder / RECORDS
    receipts.mkdir(parents=True, exist_ok=True)
    news = []
    for lesson in sorted(LESSONS.glob("*.ipynb")):
        name = f"{lesson.stem}.{edition(lesson)}"
        yours, newer, receipt = folder / lesson.name, folder / f"{name}.ipynb", receipts / name
        if not os.path.lexists(yours):
            _copy(lesson, yours)
        elif not receipt.exists() and yours.read_bytes() != lesson.read_bytes():
            if not os.path.lexists(newer):
                _copy(lesson, newer)
            known = any(receipts.glob(f"{lesson.stem}.*"))
            status = "has a newer version" if known else "differs from the package's version"
            news.append(f"{lesson.name} {status}, {newer.name}. Yours is unchanged.")
        if not receipt.exists():
            receipt.touch()
    return news


def _copy(source: Path, target: Path) -> None:
    """Whole or not at all, since a half-written lesson would later pass for the learner's own."""
    unfinished = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        unfinished.write_bytes(source.read_bytes())
        unfinished.rename(target)
    finally:
        unfinished.unlink(missing_ok=True)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="softmax-tutorial",
        description="Copy the lessons to a folder, overwriting nothing, and open JupyterLab.",
    )
    parser.add_argument("folder", nargs="?", default="softmax-lessons", help="default: %(default)s")
    parser.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    options = parser.parse_args(arguments)
    folder = Path(options.folder).expanduser().absolute()
    try:
        news = copy_lessons(folder)
    except OSError as error:
        sys.exit(f"Cannot put the lessons in {folder}: {error.strerror}. Name another folder.")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    print(f"The lessons are in {folder}", *news, sep="\n", flush=True)
    if not options.no_launch:
        from jupyterlab.labapp import LabApp

        os.chdir(folder)
        first = min(LESSONS.glob("*.ipynb")).name
        LabApp.launch_instance(
            [
                f"--LabApp.default_url=/lab/tree/{first}",
                "--ContentsManager.pre_save_hook=softmax_utils.saving.before_save",
            ]
        )
