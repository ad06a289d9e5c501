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

    @property
    def key(self) -> str:
        return f"{self.system} {self.number}"


@dataclass
class LmsRecord:
    senders: dict[str, Sender] = field(default_factory=dict)  # by key
    sheet: str = ""  # its text
    column: str = ""  # the one to fill in, if the instructor had to name it
    notes: dict[str, list[str]] = field(default_factory=dict)  # by student

    @classmethod
    def load(cls, course: "Course", assignment: str) -> "LmsRecord":
        path = course.folder / "lms" / f"{assignment}.json"
        saved = json.loads(path.read_bytes()) if path.exists() else {}
        senders = {key: Sender(**sender) for key, sender in saved.get("senders", {}).items()}
        return cls(**saved | {"senders": senders})

    def save(self, course: "Course", assignment: str) -> None:
        content = json.dumps(asdict(self), indent=1).encode()
        write_whole(course.folder / "lms" / f"{assignment}.json", content)
