"""What the last download and sheet of an assignment said, so that a later run needs neither."""

import json
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from ..._files import write_whole

if TYPE_CHECKING:
    from ..course import Course


def placeholder_id(assignment: str, number: str = "") -> str:
    """The id of someone known only by Moodle's number, which belongs to one assignment."""
    return f"{assignment}-participant-{number}"


@dataclass
class Sender:
    """One student's part of a download."""

    system: str  # "Canvas" or "Moodle"
    number: str  # the student's, in that system
    name: str
    prefix: str  # a file that starts like this goes back to them
    late: bool = False
    student: str = ""  # their id in the gradebook
    contents: str = ""  # a fingerprint of their files
    dated: str = ""  # the latest of the zip's dates for them
    replaced: list[str] = field(default_factory=list)  # the fingerprints of their earlier files
    absent_from: str = ""  # a fingerprint of the latest zip, if that lacked them
    after_the_sheet: bool = False  # their files came later than the kept sheet did

    @property
    def key(self) -> str:
        return f"{self.system} {self.number}"


@dataclass
class LmsRecord:
    senders: dict[str, Sender] = field(default_factory=dict)  # by key
    sheet: str = ""  # its text
    column: str = ""  # the one to fill in
    notes: dict[str, list[str]] = field(default_factory=dict)  # by student
    doubts: dict[str, str] = field(default_factory=dict)  # by student: is this work handed in?
    replaceable: dict[str, list[float | str]] = field(default_factory=dict)  # see lms/upload.py

    @classmethod
    def load(cls, course: "Course", assignment: str) -> "LmsRecord":
        path = course.folder / "lms" / f"{assignment}.json"
        saved = json.loads(path.read_bytes()) if path.exists() else {}
        senders = {key: Sender(**sender) for key, sender in saved.get("senders", {}).items()}
        return cls(**saved | {"senders": senders})

    def save(self, course: "Course", assignment: str) -> None:
        content = json.dumps(asdict(self), indent=1).encode()
        write_whole(course.folder / "lms" / f"{assignment}.json", content)
