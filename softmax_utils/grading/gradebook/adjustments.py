"""The instructor's own changes to scores, in a file that a run reads and never rewrites."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..problem import Problem
from ..tables import Row, as_number, as_text, cell_of, id_of, simplified, table, text_of
from .rows import GRADED, GradeRow

FILE = "adjustments.csv"
PERCENT, POINTS, FINAL = KINDS = "percent off", "points off", "final score"  # in the order applied
COLUMNS = ["assignment", "student", POINTS, PERCENT, FINAL, "reason"]
EMPTY = as_text([COLUMNS]).encode()


class Adjustment(NamedTuple):
    assignment: str
    student: str  # an id or an email address
    kind: str
    amount: float
    reason: str

    def __str__(self) -> str:
        words = {PERCENT: "{:g}% off", POINTS: "{:g} off", FINAL: "final score set to {:g}"}
        return words[self.kind].format(self.amount) + (f" ({self.reason})" if self.reason else "")


def read(folder: Path, worth: Mapping[str, float]) -> list[Adjustment]:
    """`worth` has each assignment's points."""
    if not (folder / FILE).exists():
        return []
    known = set(map(simplified, COLUMNS))
    rows = table(text_of(folder / FILE), lambda rows: len(known & {*map(simplified, rows[0])}) > 1)
    if not rows or not known >= set(map(simplified, rows[0])) >= {"assignment", "student"}:
        raise Problem(f"{FILE} must have these columns, and no others: {', '.join(COLUMNS)}.")
    return [_adjustment(rows[0], row, worth) for row in rows[1:]]


def apply(adjustments: list[Adjustment], rows: list[GradeRow]) -> None:
    for adjustment in sorted(adjustments, key=lambda adjustment: KINDS.index(adjustment.kind)):
        row = _row_for(adjustment, rows)
        if adjustment.kind == FINAL and row.adjustments:
            raise Problem(f"{FILE} gives {row.who} a final score and another change. Keep one.")
        row.adjustments.append(str(adjustment))
        if adjustment.kind == FINAL:
            row.status, row.score = GRADED, adjustment.amount
        elif row.score is not None:
            off = adjustment.amount * (row.score / 100 if adjustment.kind == PERCENT else 1)
            row.score = round(max(0.0, row.score - off), 2)


def _adjustment(header: Row, row: Row, worth: Mapping[str, float]) -> Adjustment:
    def refusal(reason: str) -> Problem:
        return Problem(f"{FILE} has the row {','.join(row)}: {reason}.")

    if (assignment := cell_of(header, row, "assignment")) not in worth:
        raise refusal(f"the assignment must be one of {', '.join(worth)}")
    if len(kinds := [kind for kind in KINDS if cell_of(header, row, kind)]) != 1:
        raise refusal(f"fill in just one of {', '.join(KINDS)}")
    kind, typed = kinds[0], cell_of(header, row, kinds[0])
    amount = as_number(typed.removesuffix("%") if kind == PERCENT else typed)
    most = 100 if kind == PERCENT else worth[assignment]
    if amount is None or amount > most:
        raise refusal(f"{kind} must be a number from 0 to {most:g}")
    if kind == PERCENT and 0 < amount < 1 and "%" not in typed:
        raise refusal(f"write {100 * amount:g}% or {amount:g}%, whichever you mean")
    return Adjustment(
        assignment, id_of(header, row, "student"), kind, amount, cell_of(header, row, "reason")
    )


def _row_for(adjustment: Adjustment, rows: list[GradeRow]) -> GradeRow:
    typed = adjustment.student.lower()
    own = [row for row in rows if row.assignment == adjustment.assignment and typed]
    found = [row for row in own if typed == row.student_id.lower()]
    found = found or [row for row in own if typed == (row.email or "").lower()]
    if len(found) != 1:
        raise Problem(
            f'{FILE} names "{adjustment.student}", which is not one student\'s id or address. '
            "Copy the student_id from grades.csv."
        )
    return found[0]
