"""What the LMS says of each student's work: is it handed in, on time, and theirs alone?"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from ..gradebook.senders import LmsRecord, Sender
from ..tables import simplified
from .sheet import CANVAS, Person, Sheet


def standing(
    record: LmsRecord, sheet: Sheet | None, people: Mapping[str, Person], with_work: Collection[str]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Notes, and doubts that keep a score from being final, both by student."""
    notes, doubts = defaultdict(list), {}
    for student, person in people.items():
        if late := re.search(r"(?:^| - )([^-]*\blate)\b", person.status):
            notes[student].append(late[1])
        if person.status.startswith("Submitted") and student not in with_work:
            notes[student].append("the worksheet says that work was submitted; give a newer zip")
    for sender in record.senders.values():
        own = people.get(sender.student)
        if sender.late:
            notes[sender.student].append("late")
        if own and sheet and sheet.system == CANVAS and _is_a_groups(sender, own):
            notes[sender.student].append(
                f"the file is named for {sender.name}: if that is a group, give its other members "
                "a final score in adjustments.csv"
            )
        if doubt := _doubt(sender, own.status if own else ""):
            doubts[sender.student] = doubt
    for student in with_work:
        if sheet and student not in people:
            notes[student].append("not matched to anyone in the sheet")
    return dict(notes), doubts


def _is_a_groups(sender: Sender, person: Person) -> bool:
    """Canvas names a group's file for the group, and gives it one member's id."""
    name = person.last_name + person.first_name
    return "?" not in name and simplified(sender.name) != simplified(name)


def _doubt(sender: Sender, status: str) -> str:
    stated = status.partition(" - ")[0]
    if stated.startswith("Draft"):
        return "the worksheet says that this is a draft, which was never submitted"
    if stated in ("No submission", "Reopened") and not sender.after_the_sheet:
        return f"the worksheet says {stated}, so this may have been withdrawn"
    if sender.absent_from:
        return "not in the latest zip, so perhaps withdrawn; if not, give that zip with --partial"
    return ""
