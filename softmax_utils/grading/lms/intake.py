"""Take in a download and a sheet: unpack what has changed, and enrol the students."""

import tempfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from .. import cells
from ..course import Course
from ..gradebook import grades
from ..gradebook.senders import LmsRecord, placeholder_id
from ..problem import Problem
from ..submission.files import is_for, read_notebook
from .archive import read_download
from .identity import identify, require_same
from .sheet import MOODLE, Person, Sheet, read_sheet, simplified, text_of


@dataclass
class Intake:
    record: LmsRecord
    sheet: Sheet | None = None
    people: dict[str, Person] = field(default_factory=dict)  # the sheet's, by gradebook id
    unmatched: list[str] = field(default_factory=list)  # files of the zip that are nobody's


def take_in(
    course: Course,
    gradebook: Gradebook,
    assignment: str,
    edition: NotebookNode,
    zip_file: Path | None,
    sheet_file: Path | None,
    column: str,
) -> Intake:
    """Nothing changes until both files have been read whole and found to agree."""
    record = LmsRecord.load(course, assignment)
    record.sheet = text_of(sheet_file) if sheet_file else record.sheet
    record.column = column or record.column
    intake = Intake(record)
    if sheet_file or record.sheet:
        intake.sheet = read_sheet(record.sheet, _titles(assignment, edition), record.column)
    with tempfile.TemporaryDirectory(prefix=".unpacking-", dir=course.folder) as scratch:
        changed = _unpack(zip_file, Path(scratch), intake, edition) if zip_file else {}
        with_work = course.students_with_work(assignment)
        known = {
            student.email.lower(): student.id for student in gradebook.students if student.email
        }
        known |= {name.lower(): name for name in [*with_work, *(s.id for s in gradebook.students)]}
        found = identify(assignment, intake.sheet, list(record.senders.values()), known, with_work)
        intake.people = found.people
        for old, new in found.renamed.items():
            _rename(course, gradebook, assignment, old, new)
        for key, files in changed.items():
            _replace(course, assignment, record.senders[key].student, files)
    _enrol(intake, gradebook, course.students_with_work(assignment))
    for student in found.by_name:
        record.notes.setdefault(student, []).append("matched to the roster by name")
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
                if earlier:
                    require_same(sender, earlier.name, "the earlier download")
                    sender.student = earlier.student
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


def _rename(course: Course, gradebook: Gradebook, assignment: str, old: str, new: str) -> None:
    """Move one assignment's work, with its grades, to the id that the sheet shows to be right."""
    grades.transfer(gradebook, assignment, old, new)
    for step in "submitted", "autograded", "feedback":
        if (folder := course.folder / step / old / assignment).exists():
            folder.parent.with_name(new).mkdir(exist_ok=True)
            folder.rename(course.folder / step / new / assignment)
            with suppress(OSError):  # it holds other assignments
                folder.parent.rmdir()
    is_made_up = old.startswith(placeholder_id(assignment)) or old.isdigit()
    if is_made_up and not (student := gradebook.update_or_create_student(old)).submissions:
        gradebook.remove_student(student.id)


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
        if simplified(person.name) == "teststudent" and student not in with_work:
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
        notes[student] = ["late"] if person.late else []
    for sender in intake.record.senders.values():
        if sender.student not in known:
            gradebook.update_or_create_student(sender.student, last_name=sender.name)
        if sender.late:
            notes[sender.student] = ["late"]
    for student in with_work:
        if intake.sheet and student not in intake.people:
            notes.setdefault(student, []).append("not matched to anyone in the sheet")
    intake.record.notes = {student: own for student, own in notes.items() if own}
