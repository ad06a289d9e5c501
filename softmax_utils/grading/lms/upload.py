"""Decide which scores go back to the LMS. One that someone changed there is left alone."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..gradebook.rows import GRADED, NOT_SUBMITTED, GradeRow
from ..tables import as_number
from .sheet import MOODLE, Person, Sheet


@dataclass
class Upload:
    scores: dict[str, str] = field(default_factory=dict)  # by each person's number in the sheet
    unchanged: int = 0  # how many the sheet has already
    disputed: list[str] = field(default_factory=list)  # ids whose score was changed in the LMS
    troubles: list[str] = field(default_factory=list)  # for the instructor


def note_a_new_sheet(sheet: Sheet, replaceable: dict[str, list[float | str]]) -> None:
    """Where it has a score, only our latest may be replaced: an earlier one may have been typed."""
    for person in sheet.people:
        if sheet.column is not None and person.row[sheet.column].strip():
            del replaceable.get(person.number, [])[:-1]


def choose_scores(
    sheet: Sheet,
    people: Mapping[str, Person],
    rows: list[GradeRow],
    replaceable: dict[str, list[float | str]],
    overwrite: Collection[str] = (),
) -> Upload:
    """`replaceable` has, by number, what a cell last held with our knowledge and all sent since."""
    assert sheet.column is not None
    upload = Upload()
    for row in rows:
        if not (person := people.get(row.student_id)):
            continue
        typed = person.row[sheet.column].strip()
        old = typed if (number := as_number(typed)) is None else number
        if row.status != GRADED or row.score is None:
            if typed and row.status != NOT_SUBMITTED:
                upload.troubles.append(f"{row.who} has no final score; the LMS keeps its {typed}")
            continue
        scale = (sheet.out_of or row.max_score) / row.max_score
        new, ours = round(row.score * scale, 2), replaceable.setdefault(person.number, [""])
        if typed.upper() == "EX":
            upload.troubles.append(f"{row.who} is excused in the sheet, and stays so")
        # If another score was sent since this sheet, the LMS may hold that one by now.
        elif old == new and (old not in ours or ours == [old]):
            ours[:] = [new]
            upload.unchanged += 1
        elif old in ours or row.student_id in overwrite:
            ours[:] = [*(score for score in dict.fromkeys([*ours, old]) if score != new), new]
            upload.scores[person.number] = f"{new:g}"
            if new == 0 and sheet.system == MOODLE:
                upload.troubles.append(f"Moodle may skip a score of 0, so type it in for {row.who}")
        else:
            ours[:] = [new if ours[-1] == "" else ours[-1]]  # so that no older sheet can hide this
            upload.disputed.append(row.student_id)
            keep = (
                ""
                if number is None
                else f"; to keep it, enter a final score of {number / scale:g} in adjustments.csv"
            )
            upload.troubles.append(
                f"{row.who} has {typed or 'no score'} in the sheet but {new:g} here, so is left "
                f"out of the uploads. To replace it, pass --overwrite {row.student_id}{keep}"
            )
    return upload
