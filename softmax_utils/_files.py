"""Where the course's files are, and how to write one whole or not at all."""

import uuid
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the notebooks and the README inside the package; a clone keeps them beside it.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parent
NOTEBOOKS = PROJECT / "notebooks"
RECORDS = ".softmax-tutorial"  # in a learner's folder: the lessons handed out, and their progress


def write_whole(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_name(f".{uuid.uuid4().hex}")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(target)
    finally:
        with suppress(OSError):
            unfinished.unlink()
