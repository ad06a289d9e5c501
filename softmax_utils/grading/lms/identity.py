"""Settle which gradebook id each row of a sheet, and each sender of a download, stands for."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..gradebook.senders import Sender, placeholder_id
from ..problem import Problem
from ..tables import simplified
from .archive import safe
from .sheet import CANVAS, MOODLE, ROSTER, Person, Sheet


@dataclass
class Identities:
    people: dict[str, Person] = field(default_factory=dict)  # the sheet's, by gradebook id
    renamed: dict[str, str] = field(default_factory=dict)  # work whose id the sheet corrects
    by_name: list[str] = field(default_factory=list)  # matched on nothing surer than a name


def identify(
    assignment: str,
    sheet: Sheet | None,
    senders: list[Sender],
    known: Mapping[str, str],
    with_work: Collection[str],
) -> Identities:
    """Fill in each sender's `student`. `known` gives ids by lower-case id or email address."""
    found, matched = Identities(), 0
    for person, student in _proper_ids(assignment, sheet, known) if sheet else []:
        if sheet and (sender := _sender_of(person, sheet, senders)):
            matched += 1
            if sheet.system == MOODLE:
                require_same(
                    sender, person.name, "the worksheet", exactly=sender.student != student
                )
            if sender.student not in ("", student):
                if student in with_work or student.startswith(placeholder_id(assignment)):
                    student = sender.student
                else:
                    found.renamed[sender.student] = student
            sender.student = student
            if sheet.system == ROSTER and sender.number != person.number.lstrip("0"):
                found.by_name.append(student)
        if (other := found.people.setdefault(student, person)) is not person:
            raise Problem(
                f"The sheet's {other.number} ({other.name}) and {person.number} ({person.name}) "
                f"would both be {student} in the gradebook. Do they share an id or an address?"
            )
    is_blind = sheet and sheet.system == MOODLE and not any(p.name for p in sheet.people)
    if is_blind and len({sender.name for sender in senders}) > 1:
        raise Problem("The download has names but the worksheet none. Download both again.")
    if sheet and sheet.system != ROSTER and senders and not matched:
        raise Problem(
            f"Nobody in the download is in this {sheet.system} sheet. Is it the right one? "
            "If the zip is of groups, see Groups in the guide."
        )
    for sender in senders:
        own = (
            placeholder_id(assignment, sender.number) if sender.system == MOODLE else sender.number
        )
        if not sender.student and own in found.people:
            raise Problem(_mismatch(sender, found.people[own].name, "the sheet"))
        sender.student = sender.student or safe(own)
    if len({sender.student.lower() for sender in senders}) < len(senders):
        raise Problem("Two students of the download would share an id. Pass the LMS's own sheet.")
    return found


def require_same(sender: Sender, name: str, place: str, exactly: bool = False) -> None:
    """Moodle's number may be a group's, or from another assignment. Only the name can tell."""
    if not _may_be(sender.name, name, exactly):
        raise Problem(_mismatch(sender, name, place))


def _proper_ids(
    assignment: str, sheet: Sheet, known: Mapping[str, str]
) -> list[tuple[Person, str]]:
    """The id that the gradebook already has for each person, or else the sheet's own."""
    claims = [
        [p.email, *p.aliases] if sheet.system == MOODLE else [p.number, p.email, *p.aliases]
        for p in sheet.people
    ]
    holders = Counter(name for own in claims for name in set(map(str.lower, own)))
    ids = []
    for person, own in zip(sheet.people, claims, strict=True):
        unique = [name.lower() for name in own if name and holders[name.lower()] == 1]
        unique.sort(key=lambda name: "@" not in name)  # an address is surer than a number
        fresh = person.number
        if sheet.system == MOODLE:
            is_own = person.email.lower() in unique
            fresh = person.email.lower() if is_own else placeholder_id(assignment, person.number)
        ids.append((person, next((known[name] for name in unique if name in known), safe(fresh))))
    return ids


def _sender_of(person: Person, sheet: Sheet, senders: list[Sender]) -> Sender | None:
    system = CANVAS if sheet.system == ROSTER else sheet.system
    for sender in senders:
        fits = sender.system == system and sender.number == (person.number.lstrip("0") or "0")
        if fits and (sheet.system != ROSTER or _may_be(sender.name, person.name)):
            return sender
    if sheet.system != ROSTER:
        return None
    # A roster's ids may be unknown to the LMS. A name serves if only one student has it.
    forms = _forms(person)
    namesakes = [other for other in sheet.people if _forms(other) & forms]
    found = [sender for sender in senders if simplified(sender.name) in forms]
    return found[0] if len(found) == len(namesakes) == 1 else None


def _forms(person: Person) -> set[str]:
    return {simplified(person.name), simplified(person.last_name + person.first_name)} - {""}


def _may_be(one: str, other: str, exactly: bool = False) -> bool:
    """Unless `exactly`, a word in common will do, since people change their names."""
    if "Participant" in (one, other) or "?" in one + other or not (one and other):
        return True  # blind marking hides a name, and a spreadsheet may lose its letters
    words = [set(map(simplified, re.split(r"[\s,_-]+", name))) - {""} for name in (one, other)]
    if simplified(one) == simplified(other) or words[0] == words[1]:
        return True
    # Canvas runs a name's words together.
    return not exactly and any(len(word) > 1 and word in simplified(one) for word in words[1])


def _mismatch(sender: Sender, name: str, place: str) -> str:
    return (
        f"Number {sender.number} is {sender.name} in the download, but {name} in {place}. "
        "Are both from this assignment? If the first is a group, see Groups in the guide."
    )
