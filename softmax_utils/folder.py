"""A learner's folder of lessons: what is put there, and which lesson is in progress."""

import hashlib
import json
import os
from glob import escape
from pathlib import Path

from . import exercises
from ._files import write_whole
from ._lessons import RECORDS
from .exercises import record

PACKAGE = Path(__file__).parent
# A wheel carries the lessons inside the package; a clone keeps them beside it.
LESSONS = PACKAGE / "lessons" if (PACKAGE / "lessons").is_dir() else PACKAGE.parent / "notebooks"
FOLD = "<details><summary><b>Predicted, and tried it? Open the answer here.</b></summary>"


def edition(path: Path) -> str:
    """A short name for this version of a lesson's text and code."""
    cells = json.loads(path.read_bytes())["cells"]
    return hashlib.sha256(json.dumps([cell["source"] for cell in cells]).encode()).hexdigest()[:8]


def learners_copy(path: Path) -> bytes:
    """A lesson that gives nothing away: it has no outputs, and cells tagged "answer" are folded."""
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
        elif "answer" in cell["metadata"].get("tags", []):
            cell["source"] = [f"{FOLD}\n", "\n", *cell["source"], "\n\n</details>"]
    return json.dumps(notebook, indent=1).encode()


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
            write_whole(yours, learners_copy(lesson))
        elif not receipt.exists() and yours.read_bytes() != learners_copy(lesson):
            if not os.path.lexists(newer):
                write_whole(newer, learners_copy(lesson))
            known = any(receipts.glob(f"{lesson.stem}.*"))
            status = "has a newer version" if known else "differs from the package's version"
            news.append(f"{lesson.name} {status}, {newer.name}. Yours is unchanged.")
        if not receipt.exists():
            receipt.touch()
    return news


def lesson_in_progress(folder: Path) -> Path:
    """The lesson last saved or checked or, once its exercises are all passed, the next one."""
    lessons = {int(path.name[:2]): folder / path.name for path in LESSONS.glob("[0-9]*.ipynb")}
    notebooks = [path for path in folder.glob("[0-9][0-9]_*.ipynb") if path.is_file()]
    saved = {path: path.stat().st_mtime for path in notebooks if _is_worked_on(path)}
    times = [(time, int(path.name[:2])) for path, time in saved.items()]
    for number, own in exercises.LESSONS.items():
        records = (record.file(folder / RECORDS, exercise.name) for exercise in own)
        times += [(path.stat().st_mtime, number) for path in records if path.exists()]
    _, number = max((pair for pair in times if pair[1] in lessons), default=(0, min(lessons)))
    states = {record.read(e.name, folder / RECORDS) for e in exercises.LESSONS.get(number, [])}
    if states == {record.PASSED} and number + 1 in lessons:
        number += 1
    copies = [path for path in saved if int(path.name[:2]) == number]
    return max(copies, key=saved.__getitem__, default=lessons[number])


def _is_worked_on(notebook: Path) -> bool:
    """Has it changed since it was handed out? Each receipt is made just after its copy."""
    lesson, _, its_edition = notebook.stem.partition(".")
    receipts = (notebook.parent / RECORDS).glob(f"{escape(lesson)}.{escape(its_edition) or '*'}")
    handed_out = min((receipt.stat().st_mtime for receipt in receipts), default=0)
    return notebook.stat().st_mtime > handed_out
