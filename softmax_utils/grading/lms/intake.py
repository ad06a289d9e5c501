"""Take in a download and a sheet: unpack what has changed, and enrol the students."""

import tempfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from .. import cells
from ..course import Course
from ..gradebook import grades
from ..gradebook.senders import LmsRecord, Sender, placeholder_id
from ..problem import Problem
from ..submission.files import is_for, read_notebook
from ..tables import simplified, text_of
from . import history
from .archive import read_download
from .identity import identify
from .sheet import MOODLE, Person, Sheet, read_sheet
from .standing import standing
from .upload import note_a_new_sheet


class Delivery(NamedTuple):
    """The files that a run was given, and what the instructor said of them."""

    zip: Path | None = None
    sheet: Path | None = None
    column: str = ""
    partial: bool = False  # the zip is not meant to have the whole class
    allow_older: bool = False


@dataclass
class Intake:
    record: LmsRecord
    sheet: Sheet | None = None
    has_new_sheet: bool = False
    people: dict[str, Person] = field(default_factory=dict)  # the sheet's, by gradebook id
    unmatched: list[str] = field(default_factory=list)  # files of the zip that are nobody's
    replaced: list[str] = field(default_factory=list)  # ids whose work the zip replaced


def take_in(
    course: Course, gradebook: Gradebook, assignment: str, edition: NotebookNode, given: Delivery
) -> Intake:
    """Nothing changes until both files have been read whole and found to agree."""
    record = LmsRecord.load(course, assignment)
    text = text_of(given.sheet) if given.sheet else record.sheet
    intake = Intake(record, has_new_sheet=text != record.sheet)
    record.sheet, record.column = text, given.column or record.column
    if given.sheet or text:
        titles = [assignment, next(cells.with_titles(edition))[0]]
        intake.sheet = read_sheet(text, titles, record.column)
        if intake.has_new_sheet:
            note_a_new_sheet(intake.sheet, record.replaceable)
    with tempfile.TemporaryDirectory(prefix=".unpacking-", dir=course.folder) as scratch:
        download, changed = (
            _unpack(given.zip, Path(scratch), intake, edition) if given.zip else ({}, {})
        )
        if download:
            history.recover(record, course.folder / "replaced", assignment)
            history.merge(download, record, given.partial, given.allow_older)
        with_work = course.students_with_work(assignment)
        known = {
            student.email.lower(): student.id for student in gradebook.students if student.email
        }
        known |= {name.lower(): name for name in [*with_work, *(s.id for s in gradebook.students)]}
        found = identify(assignment, intake.sheet, list(record.senders.values()), known, with_work)
        intake.people = found.people
        for old, new in found.renamed.items():
            _rename(course, gradebook, assignment, old, new)
        for key, sender in record.senders.items():
            sender.after_the_sheet = (
                sender.after_the_sheet or key in changed
            ) and not intake.has_new_sheet
            if key in changed and _replace(course, assignment, sender.student, changed[key]):
                intake.replaced.append(sender.student)
    _enrol(intake, gradebook, course.students_with_work(assignment))
    record.notes, record.doubts = standing(
        record, intake.sheet, intake.people, course.students_with_work(assignment)
    )
    for student in found.by_name:
        record.notes.setdefault(student, []).append("matched to the roster by name")
    record.save(course, assignment)
    return intake


def _unpack(
    zip_file: Path, scratch: Path, intake: Intake, edition: NotebookNode
) -> tuple[dict[str, Sender], dict[str, Path]]:
    """The senders, and a folder for each whose files are new. The rest may have been mended."""
    people = intake.sheet.people if intake.sheet and intake.sheet.system != MOODLE else []
    changed: dict[str, Path] = {}
    fits = []
    try:
        with ZipFile(zip_file) as archive:
            download = read_download(
                archive, {p.number: p.last_name + p.first_name for p in people}
            )
            for key, sender in download.senders.items():
                held = intake.record.senders.get(key)
                contents = {
                    name: archive.read(entry) for name, entry in download.files[key].items()
                }
                fits += [is_for(nb, edition) for nb in map(read_notebook, contents.values()) if nb]
                if not held or held.contents != sender.contents:
                    changed[key] = scratch / str(len(changed))
                    changed[key].mkdir()
                    for name, content in contents.items():
                        (changed[key] / name).write_bytes(content)
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Problem(f"{zip_file.name} cannot be unpacked: {error}") from None
    if sum(fits) < len(fits) / 2:
        raise Problem(f"Most notebooks in {zip_file.name} are not for this assignment.")
    intake.unmatched = download.unmatched
    return download.senders, changed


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


def _replace(course: Course, assignment: str, student: str, files: Path) -> bool:
    """Earlier files move to replaced/. Returns whether there were any."""
    target = course.submitted(assignment, student)
    if had_work := target.exists():
        places = (course.folder / "replaced" / student / f"{assignment}-{n}" for n in count(1))
        free = next(place for place in places if not place.exists())
        free.parent.mkdir(parents=True, exist_ok=True)
        target.rename(free)
    target.parent.mkdir(parents=True, exist_ok=True)
    files.rename(target)
    return had_work


def _enrol(intake: Intake, gradebook: Gradebook, with_work: list[str]) -> None:
    """Put the names in the gradebook."""
    known = {student.id: student for student in gradebook.students}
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
    for sender in intake.record.senders.values():
        if sender.student not in known:
            gradebook.update_or_create_student(sender.student, last_name=sender.name)
