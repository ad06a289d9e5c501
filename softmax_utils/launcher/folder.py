"""A learner's folder of lessons: what is put there, and which lesson is in progress."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from .._files import NOTEBOOKS, RECORDS, write_whole
from ..checker import record
from ..exercises import LESSONS

FOLD = "<details><summary><b>Predicted, and tried it? Open the answer here.</b></summary>"


def _edition(sources: list[str]) -> str:
    """A short name for this version of a lesson's text and code."""
    lines = [source.splitlines(keepends=True) for source in sources]
    return hashlib.sha256(json.dumps(lines).encode()).hexdigest()[:8]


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
    for lesson in sorted(NOTEBOOKS.glob("*.ipynb")):
        sources = ["".join(cell["source"]) for cell in json.loads(lesson.read_bytes())["cells"]]
        name = f"{lesson.stem}.{_edition(sources)}"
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
    """The first lesson that is begun, but neither finished nor followed by one that is begun.

    That goes by what the files hold. Their times change with a glance, or with a copy.
    """
    lessons = {int(path.name[:2]): folder / path.name for path in NOTEBOOKS.glob("[0-9]*.ipynb")}
    copies = {n: list(filter(_is_worked_on, folder.glob(f"{n:02}_*.ipynb"))) for n in lessons}
    states = {
        n: {record.read(e.name, folder / RECORDS) for e in LESSONS.get(n, [])} for n in lessons
    }
    begun = [n for n in sorted(lessons) if copies[n] or states[n] - {record.UNTRIED}]
    unfinished = (n for n in begun if n + 1 not in begun and states[n] != {record.PASSED})
    number = next(unfinished, min(max(begun, default=0) + 1, max(lessons)))
    return max(copies[number], key=os.path.getmtime, default=lessons[number])


def _is_worked_on(path: Path) -> bool:
    """Has it been edited or run since it was handed out?"""
    with suppress(OSError, ValueError, LookupError, TypeError):  # it may be no notebook at all
        cells = json.loads(path.read_bytes())["cells"]
        texts = ["".join(cell["source"]) for cell in cells]
        opened = [t.removeprefix(f"{FOLD}\n\n").removesuffix("\n\n</details>") for t in texts]
        unfolded = [o if t.startswith(FOLD) else t for t, o in zip(texts, opened, strict=True)]
        editions = {file.suffix for file in path.parent.glob(f"{RECORDS}/{path.name[:2]}_*")}
        is_edited = bool(editions) and f".{_edition(unfolded)}" not in editions
        # Version 0.1.0 handed out lessons with their outputs, and without folds.
        return is_edited or (unfolded != texts and any(c.get("execution_count") for c in cells))
    return False
