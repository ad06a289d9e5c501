"""Decide which scores go back to the LMS."""

from collections.abc import Mapping

from ..gradebook.decisions import GRADED, NOT_SUBMITTED, GradeRow
from .sheet import Person, Sheet, as_number


def scores_to_upload(
    sheet: Sheet, people: Mapping[str, Person], rows: list[GradeRow]
) -> tuple[dict[str, str], list[str]]:
    """The final scores, by each person's number in the sheet, and remarks for the instructor."""
    assert sheet.column is not None
    scores, remarks, worth = {}, [], rows[0].max_score
    out_of = sheet.out_of or worth
    for row in rows:
        if not (person := people.get(row.student_id)):
            continue
        old = person.row[sheet.column].strip()
        if row.status != GRADED or row.score is None:
            if old and row.status != NOT_SUBMITTED:
                remarks.append(f"{row.who} has no final score; the sheet keeps its {old}.")
        elif old.upper() == "EX":
            remarks.append(f"{row.who} is excused in the sheet, and stays so.")
        else:
            scores[person.number] = new = f"{round(row.score * out_of / worth, 2):g}"
            if old and as_number(old) != float(new):
                remarks.append(f"{row.who} had {old} in the sheet, and now has {new}.")
    if out_of != worth:
        remarks.insert(0, f"The sheet is out of {out_of:g}, so scores are scaled from {worth:g}.")
    return scores, remarks
