"""Which grades still stand, and which are final. These need no gradebook."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from nbformat import NotebookNode

from .. import cells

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

    @property
    def who(self) -> str:
        return f"{self.first_name or ''} {self.last_name or ''} [{self.student_id}]".strip()


class HandGrade(NamedTuple):
    """What a marker gave to one cell."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None


def status_of(unmarked: Collection[str]) -> str:
    return NEEDS_MARKING if unmarked else GRADED


def needs_marking(auto_score: float | None, in_doubt: bool, given: HandGrade, known: bool) -> bool:
    """`known` is whether there is a record of which answer the marker's score was given for."""
    return (auto_score is None or in_doubt) if given.score is None else not known


def carried_over(
    given: Mapping[str, HandGrade],
    before: Mapping[str, str],
    now: Mapping[str, str],
    set_aside: dict[str, HandGrade],
) -> dict[str, HandGrade]:
    """What each cell is given, now that its answer's fingerprint has gone from `before` to `now`.

    The grade of a replaced answer goes into `set_aside`, and comes back if that answer does.
    """
    standing = dict(given)
    for name in given:
        if before and before.get(name) != now[name]:
            if given[name] != HandGrade():
                set_aside[before.get(name, "")] = given[name]
            standing[name] = HandGrade(*set_aside.pop(now[name], ()))
    return standing


def answer_fingerprints(notebook: NotebookNode) -> dict[str, str]:
    """A fingerprint of all that a marker would have gone by, for each cell that takes a grade."""
    added = [cell.source for cell in notebook.cells if not cells.name_of(cell)]
    fingerprints, answer = {}, None
    for cell in notebook.cells:
        if cells.is_answer(cell):
            answer = cell.source.replace("< ", "<").strip(), cell.get("attachments") or None
        elif not cells.is_graded(cell):
            continue
        basis = [cells.name_of(cell), answer, cell.metadata.nbgrader.get("points")]
        if cells.is_test(cell):
            basis += [cells.error_of(cell) is None]
        if doubt := cell.metadata.get("doubt"):
            basis += [doubt, added]
        elif cells.is_marked_by_hand(cell) and cells.is_blank(cell):
            basis += [added]
        fingerprints[cells.name_of(cell)] = cells.digest(basis)
    return fingerprints
