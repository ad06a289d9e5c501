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


def choose_scores(
    sheet: Sheet,
    people: Mapping[str, Person],
    rows: list[GradeRow],
    replaceable: dict[str, list[float | str]],
    is_new_sheet: bool,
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
        new = round(row.score * (sheet.out_of or row.max_score) / row.max_score, 2)
        ours = replaceable.setdefault(person.number, [""])
        # If another score was sent since this sheet, the LMS may hold that one by now.
        if old == new and (is_new_sheet or old not in ours or ours == [old]):
            ours[:] = [new]
            upload.unchanged += 1
        elif old in ours or row.student_id in overwrite:
            since = ours[ours.index(old) :] if old in ours else [old]
            ours[:] = since if since[-1] == new else [*since, new]
            upload.scores[person.number] = f"{new:g}"
            if new == 0 and sheet.system == MOODLE:
                upload.troubles.append(f"Moodle may skip a score of 0, so type it in for {row.who}")
        elif typed.upper() == "EX":
            upload.troubles.append(f"{row.who} is excused in the sheet, and stays so")
        else:
            ours.clear()  # so that an older sheet cannot hide the change
            upload.disputed.append(row.student_id)
            upload.troubles.append(
                f"{row.who} has {typed or 'no score'} in the sheet but {new:g} here, and gets no "
                "score or feedback. To keep the sheet's, enter it in adjustments.csv; to replace "
                f"it, pass --overwrite {row.student_id}"
            )
    return upload
