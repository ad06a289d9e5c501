"""Take in a download and a sheet: settle who is who, then unpack what has changed."""

import re
import tempfile
import zlib
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from . import cells
from .course import Course
from .download import read_download, safe
from .problem import Problem
from .records import Record, Sender
from .sheet import CANVAS, MOODLE, ROSTER, Person, Sheet, read_sheet, squashed, text_of
from .submission import is_for, read_notebook


@dataclass
class Intake:
    record: Record
    sheet: Sheet | None = None
    people: dict[str, Person] = field(default_factory=dict)  # the sheet's, by gradebook id
    unmatched: list[str] = field(default_factory=list)  # files of the zip that are nobody's


def take_in(
    course: Course,
    gradebook: Gradebook,
    assignment: str,
    zip_file: Path | None,
    sheet_file: Path | None,
    column: str,
) -> Intake:
    """Nothing changes until both files have been read whole and found to agree."""
    edition, record = course.edition(assignment, gradebook), Record.load(course, assignment)
    record.sheet = text_of(sheet_file) if sheet_file else record.sheet
    record.column = column or record.column
    intake = Intake(record)
    if sheet_file or record.sheet:
        intake.sheet = read_sheet(record.sheet, _titles(assignment, edition), record.column)
    with tempfile.TemporaryDirectory(prefix=".unpacking-", dir=course.folder) as scratch:
        changed = _unpack(zip_file, Path(scratch), intake, edition) if zip_file else {}
        _identify(intake, gradebook, course, assignment)
        for key, files in changed.items():
            _replace(course, assignment, record.senders[key].student, files)
    _enrol(intake, gradebook, course.students_in("submitted", assignment))
    record.save(course, assignment)
    return intake


def _titles(assignment: str, edition: NotebookNode) -> list[str]:
    """For 1_log_loss: "log_loss", "Assignment 1" and the rest of the handout's title."""
    title = next(cells.with_titles(edition))[0]
    return [name for name in (assignment.lstrip("0123456789_"), *title.split(":", 1)) if name]


def _unpack(
    zip_file: Path, scratch: Path, intake: Intake, edition: NotebookNode
) -> dict[str, Path]:
    """A folder for each sender whose files differ from last time. The rest may have been mended."""
    people = intake.sheet.people if intake.sheet and intake.sheet.system != MOODLE else []
    changed: dict[str, Path] = {}
    fits = []
    try:
        with ZipFile(zip_file) as archive:
            download = read_download(
                archive, {p.number: p.last_name + p.first_name for p in people}
            )
            for key, sender in download.senders.items():
                earlier = intake.record.senders.get(key)
                if earlier and not _may_be(earlier.name, sender.name):
                    raise Problem(_mismatch(sender, earlier.name, "the earlier download"))
                sender.student = earlier.student if earlier else ""
                intake.record.senders[key] = sender
                contents = {
                    name: archive.read(entry) for name, entry in download.files[key].items()
                }
                fits += [is_for(nb, edition) for nb in map(read_notebook, contents.values()) if nb]
                if not earlier or earlier.contents != sender.contents:
                    changed[key] = scratch / str(len(changed))
                    changed[key].mkdir()
                    for name, content in contents.items():
                        (changed[key] / name).write_bytes(content)
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Problem(f"{zip_file.name} cannot be unpacked: {error}") from None
    if sum(fits) < len(fits) / 2:
        raise Problem(f"Most notebooks in {zip_file.name} are not for this assignment.")
    intake.unmatched = download.unmatched
    return changed


def _identify(intake: Intake, gradebook: Gradebook, course: Course, assignment: str) -> None:
    """Give each sender and each row a gradebook id. A sender keeps theirs, as marks hang on it."""
    sheet, senders = intake.sheet, list(intake.record.senders.values())
    known = {s.email.lower(): s.id for s in gradebook.students if s.email}
    known |= {s.lower(): s for s in course.students_in("submitted", assignment)}
    known |= {s.id.lower(): s.id for s in gradebook.students}
    for person in sheet.people if sheet else []:
        assert sheet
        sender = _sender_of(person, sheet, senders)
        # A participant number belongs to one assignment.
        own = (
            f"{assignment}-participant-{person.number}" if sheet.system == MOODLE else person.number
        )
        others = {p.number.lower() for p in sheet.people if sheet.system != MOODLE}
        aliases = [a.lower() for a in (person.email, *person.aliases) if a.lower() not in others]
        is_shared = sum(p.email.lower() == person.email.lower() for p in sheet.people) > 1
        aliases = [own.lower(), *aliases[is_shared:]] if person.email else [own.lower(), *aliases]
        fresh = (
            person.email.lower()
            if sheet.system == MOODLE and person.email and not is_shared
            else own
        )
        student = next((known[alias] for alias in aliases if alias in known), safe(fresh))
        if sender:
            student = sender.student = sender.student or student
        if (other := intake.people.setdefault(student, person)) is not person:
            raise Problem(
                f"{other.name} and {person.name} would both be {student} in the gradebook."
            )
    any_matched = any(sender.student in intake.people for sender in senders)
    if sheet and sheet.system != ROSTER and senders and not any_matched:
        raise Problem(
            f"Nobody in the download is in this {sheet.system} sheet. Is it the right one?"
        )
    for sender in senders:
        own = f"{assignment}-participant-" * (sender.system == MOODLE) + sender.number
        sender.student = sender.student or safe(own)
    if len({sender.student.lower() for sender in senders}) < len(senders):
        raise Problem("Two students of the download would share an id. Pass the LMS's own sheet.")


def _sender_of(person: Person, sheet: Sheet, senders: list[Sender]) -> Sender | None:
    system = CANVAS if sheet.system == ROSTER else sheet.system
    for sender in senders:
        if sender.system == system and sender.number == (person.number.lstrip("0") or "0"):
            if sheet.system == MOODLE and not _may_be(sender.name, person.name):
                raise Problem(_mismatch(sender, person.name, "the worksheet"))
            if sheet.system == CANVAS or _may_be(sender.name, person.name):
                return sender
    if sheet.system != ROSTER:
        return None
    # A roster's ids may be unknown to the LMS. A name serves if only one student has it.
    forms = _forms(person)
    namesakes = [other for other in sheet.people if _forms(other) & forms]
    found = [sender for sender in senders if squashed(sender.name) in forms]
    return found[0] if len(found) == len(namesakes) == 1 else None


def _forms(person: Person) -> set[str]:
    return {squashed(person.name), squashed(person.last_name + person.first_name)} - {""}


def _may_be(one: str, other: str) -> bool:
    """False only if both names are legible, and they have no word in common."""
    if not one or not other or "Participant" in (one, other):
        return True
    words = [[w for w in map(squashed, re.split(r"[\s,_-]+", name)) if w] for name in (one, other)]
    shared = any(w in squashed(other) for w in words[0]) or any(
        w in squashed(one) for w in words[1]
    )
    return shared or not all(words)


def _mismatch(sender: Sender, name: str, place: str) -> str:
    return (
        f"Number {sender.number} is {sender.name} in the download, but {name} in {place}. "
        "Are both from this assignment?"
    )


def _replace(course: Course, assignment: str, student: str, files: Path) -> None:
    """Earlier files move to replaced/."""
    target = course.submitted(assignment, student)
    if target.exists():
        places = (course.folder / "replaced" / student / f"{assignment}-{n}" for n in count(1))
        free = next(place for place in places if not place.exists())
        free.parent.mkdir(parents=True, exist_ok=True)
        target.rename(free)
    target.parent.mkdir(parents=True, exist_ok=True)
    files.rename(target)


def _enrol(intake: Intake, gradebook: Gradebook, with_work: list[str]) -> None:
    """Put the names in the gradebook, and note who is late or not on the sheet."""
    known = {student.id: student for student in gradebook.students}
    notes: dict[str, list[str]] = {}
    for student, person in list(intake.people.items()):
        if squashed(person.name) == "teststudent" and student not in with_work:
            del intake.people[student]
            continue
        details = {key: getattr(person, key) for key in ("first_name", "last_name", "email")}
        old = known.get(student)
        if old and old.first_name and not person.first_name:  # keep a name that is already divided
            details["last_name"] = ""
        new = {
            key: value
            for key, value in details.items()
            if value and value != getattr(old, key, None)
        }
        if new or not old:
            known[student] = gradebook.update_or_create_student(student, **new)
        notes[student] = ["late"] * person.late
    for sender in intake.record.senders.values():
        if sender.student not in known:
            gradebook.update_or_create_student(sender.student, last_name=sender.name)
        notes[sender.student] = notes.get(sender.student) or ["late"] * sender.late
    for student in with_work:
        if intake.sheet and student not in intake.people:
            notes.setdefault(student, []).append("not matched to anyone in the sheet")
    intake.record.notes = {student: own for student, own in notes.items() if own}
