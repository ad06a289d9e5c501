"""Each student's status and score, as grades.csv has them."""

import csv
import io
from dataclasses import dataclass, field, fields

GRADED, NEEDS_MARKING = "graded", "needs marking"
NOT_GRADED, NOT_SUBMITTED = "not graded", "not submitted"


@dataclass
class GradeRow:
    """A row of grades.csv."""

    assignment: str
    student_id: str
    last_name: str | None = None
    first_name: str | None = None
    email: str | None = None
    status: str = NOT_SUBMITTED
    code_score: float | None = None
    written_score: float | None = None
    late_penalty: float | None = None
    score: float | None = None
    max_score: float = 0
    notes: str = ""
    adjustments: list[str] = field(default_factory=list)  # in the file, these join the notes

    @property
    def who(self) -> str:
        return f"{self.first_name or ''} {self.last_name or ''} [{self.student_id}]".strip()

    @property
    def remarks(self) -> str:
        return "; ".join(filter(None, [self.notes, *self.adjustments]))


def as_csv(rows: list[GradeRow]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(names := [field.name for field in fields(GradeRow)][:-1])
    for row in rows:
        writer.writerow(map(_inert, [*(getattr(row, name) for name in names[:-1]), row.remarks]))
    # Without the byte-order mark, Excel garbles names that are not ASCII.
    return file.getvalue().encode("utf-8-sig")


def _inert(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, even in quotes."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
