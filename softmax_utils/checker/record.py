"""Remember how each exercise fared, in the learner's lesson folder.

Each exercise has a file of its own that is replaced whole, so two open notebooks cannot undo each
other's results, and a crash or a damaged file can cost no more than one exercise's.
"""

from contextlib import suppress
from pathlib import Path

from .._files import RECORDS, write_whole

PASSED, FAILED, UNTRIED = "passed", "not right yet", "not attempted"
UNREADABLE = "record unreadable: check it again"
_unsaved: dict[tuple[Path | None, str], str] = {}  # what could not be written lasts for this kernel
_started_in = Path.cwd()  # a notebook's own folder, even if a later cell moves elsewhere


def folder() -> Path | None:
    """Where the records are kept: nowhere outside a lesson folder, nor in the course's source."""
    places = [_started_in]
    with suppress(FileNotFoundError):  # the working folder has been deleted
        places.insert(0, Path.cwd())
    for place in places:
        with suppress(OSError):
            if place.name == "notebooks" and (place.parent / "softmax_utils").is_dir():
                return None
            for candidate in (above / RECORDS for above in [place, *place.parents]):
                if candidate.is_dir():
                    return candidate
            if any(place.glob("[0-9][0-9]_*.ipynb")):  # lessons that came without the launcher
                return place / RECORDS
    return None


def file(records: Path, name: str) -> Path:
    return records / f"{name}.progress"


def read(name: str, records: Path | None = None) -> str:
    records = records or folder()
    if records is None or (records, name) in _unsaved:
        return _unsaved.get((records, name), UNTRIED)
    try:
        state = file(records, name).read_text("utf-8-sig").strip()
    except FileNotFoundError:
        return UNTRIED
    except (OSError, UnicodeError):
        return UNREADABLE
    return state if state in (PASSED, FAILED) else UNREADABLE


def write(name: str, state: str) -> str | None:
    """Returns the reason, if a lesson folder would not take the record."""
    records = folder()
    _unsaved[records, name] = state
    if records is None:
        return None
    try:
        write_whole(file(records, name), f"{state}\n".encode())
    except OSError as error:
        return f"This result could not be saved in {records}: {error.strerror}."
    del _unsaved[records, name]
    return None
