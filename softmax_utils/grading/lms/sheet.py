"""Read a Canvas gradebook, a Moodle worksheet or a plain roster, and make the file to upload."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..problem import Problem
from ..tables import Row, as_number, as_text, cell_of, id_of, place_of, simplified, table

CANVAS, MOODLE, ROSTER = "Canvas", "Moodle", "roster"
# Both systems need their own spelling of these. Canvas's are all that say who a row is.
SPELLINGS = {
    CANVAS: ["Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"]
    + ["Integration ID", "Root Account", "Section"],
    MOODLE: ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"],
    ROSTER: [],
}
IDS = ["id", "studentid", "idnumber", "studentnumber", "userid"]
EMAILS = ["email", "emailaddress"]
FIRST_NAMES, LAST_NAMES = ["firstname", "givenname"], ["lastname", "surname", "familyname"]


@dataclass
class Person:
    number: str  # their id in the sheet's own system
    row: Row
    first_name: str = ""
    last_name: str = ""  # or the whole name, where the sheet does not divide it
    email: str = ""
    aliases: list[str] = field(default_factory=list)  # other ids that a gradebook may have
    status: str = ""  # Moodle's, if it is in English

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass
class Sheet:
    system: str
    header: Row
    people: list[Person]
    column: int | None = None  # for the scores
    out_of: float | None = None

    def upload(self, scores: Mapping[str, str]) -> bytes:
        """Only these scores, by each person's number: the LMS takes a stale cell for a change."""
        assert self.column is not None
        sent = range(len(self.header))
        if self.system == CANVAS:
            places = [i for i in sent if self.header[i] in SPELLINGS[CANVAS] or i == self.column]
        else:
            places = [i for i in sent if simplified(self.header[i]) != "feedbackcomments"]
        rows = [
            [scores[person.number] if i == self.column else person.row[i] for i in places]
            for person in self.people
            if person.number in scores
        ]
        return as_text([[self.header[i] for i in places], *rows]).encode()


def read_sheet(text: str, titles: list[str], column: str = "") -> Sheet:
    """`titles` are names that the assignment may have in Canvas. `column` overrides them."""
    if not (found := table(text, lambda rows: _system(rows, column))):
        raise Problem(
            "The sheet has no header that names its students: Student and ID for Canvas, "
            "Identifier for Moodle, or id for a roster. For Moodle in another language, name the "
            "column of grades with --column."
        )
    system, (header, *rows) = _system(found, column), found
    spellings = {simplified(name): name for name in SPELLINGS[system]}
    header = [spellings.get(simplified(name), name.strip()) for name in header]
    if system == CANVAS:
        sheet = _canvas(header, rows, [column] if column else titles)
    else:
        sheet = _moodle(header, rows, column) if system == MOODLE else _roster(header, rows)
    seen: dict[str, Person] = {}
    for person in sheet.people:
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.number, re.IGNORECASE):
            raise Problem(f"A spreadsheet has rounded the id {person.number}. Save ids as text.")
        if (first := seen.setdefault(person.number.lower(), person)) is not person:
            who = f"{first.name} and {person.name}"
            raise Problem(f"The sheet has the id {person.number} twice: {who}.")
    if not sheet.people:
        raise Problem("The sheet lists no students.")
    return sheet


def _system(rows: list[Row], column: str) -> str:
    """Whose header the first row is, if anyone's."""
    names = set(map(simplified, rows[0]))
    is_named = bool(column) and simplified(column) in names
    if "identifier" in names or is_named and _are_participants(rows[1:]):
        return MOODLE
    has_sis = bool(names & {"sisloginid", "sisuserid"})
    # A roster too may have last_name, first_name, id and section, but not Canvas's assignments.
    has_assignments = any(re.search(r"\(\d+\)\s*$", title) for title in rows[0])
    if {"student", "id"} <= names and (has_sis or "section" in names):
        return CANVAS
    if {"lastname", "firstname", "id"} <= names and (has_sis or has_assignments):
        return CANVAS
    return ROSTER if names & {*IDS} else ""


def _are_participants(rows: list[Row]) -> bool:
    return bool(rows) and all(re.fullmatch(r"\D+\d+\s*", row[0]) for row in rows)


def _maximum(cells: list[str]) -> float | None:
    """Scores are scaled to it, so a guess will not do."""
    given = {cell.strip() for cell in cells} - {""}
    values = set(map(as_number, given))
    if values & {None, 0} or len(values) > 1:
        raise Problem(
            f"The sheet's maximum grade is not one number above 0: {', '.join(sorted(given))}. "
            "The assignment must be graded in points, not on a scale."
        )
    return values.pop() if values else None


def _canvas(header: Row, rows: list[Row], titles: list[str]) -> Sheet:
    def folded(title: str) -> str:
        return " ".join(title.casefold().split())

    assignments = {i: m[1] for i, t in enumerate(header) if (m := re.fullmatch(r"(.*)\(\d+\)", t))}
    wanted = set(map(folded, titles))
    places = [i for i, title in assignments.items() if {folded(title), folded(header[i])} & wanted]
    if len(places) != 1:
        choices = "; ".join(header[i] for i in places or assignments) or "it has no assignments"
        raise Problem(
            f"Which column of the sheet is for this assignment? Name it with --column: {choices}"
        )
    people, out_of = [], None
    for row in rows:
        name = cell_of(header, row, "student", "lastname")
        if simplified(name) == "pointspossible":
            out_of = _maximum([row[places[0]]])
        elif number := id_of(header, row, "id"):
            last, _, first = name.partition(",")
            if "FirstName" in header:
                last, first = name, cell_of(header, row, "firstname")
            aliases = [id_of(header, row, other) for other in ("sisuserid", "sisloginid")]
            number = number.lstrip("0") or "0"
            people.append(Person(number, row, first.strip(), last, aliases=aliases))
        elif name:
            raise Problem(f"The sheet has no ID for {name}.")
    return Sheet(CANVAS, header, people, places[0], out_of)


def _moodle(header: Row, rows: list[Row], column: str) -> Sheet:
    if (place := place_of(header, column or "grade")) is None:
        raise Problem(f"The worksheet has no column {column or 'Grade'}. Name it with --column.")
    if place_of(header, "scale") is not None:
        raise Problem(
            "This assignment is graded on a scale, so Moodle would skip every number. In its "
            "settings, set Grade > Type to Point, and download the worksheet again."
        )
    if place_of(header, "group") is not None:
        raise Problem(
            "This is a group assignment, whose zip has groups' numbers in place of students'. "
            "Those are not supported: see Groups in the guide for instructors."
        )
    people, is_english = [], "Identifier" in header
    for row in rows:
        identifier = cell_of(header, row, "identifier") if is_english else row[0].strip()
        if not (number := re.search(r"\d+$", identifier)):
            raise Problem(f"The worksheet has a row with no participant number: {','.join(row)}")
        email = next((c.strip() for c in row if re.fullmatch(r"\s*[^\s@]+@[^\s@]+\s*", c)), "")
        # In any language the status comes just before the grade, and a name, if any, before that.
        name = cell_of(header, row, "fullname") if is_english or place < 3 else row[1].strip()
        aliases = [id_of(header, row, other) for other in ("idnumber", "username")]
        status = cell_of(header, row, "status") if is_english else ""
        people.append(Person(number[0], row, "", name, email, aliases, status))
    limit = place_of(header, "maximumgrade") if is_english else place + 1
    out_of = _maximum([row[limit] for row in rows]) if limit and limit < len(header) else None
    return Sheet(MOODLE, header, people, place, out_of)


def _roster(header: Row, rows: list[Row]) -> Sheet:
    if len(ids := [title for title in header if simplified(title) in IDS]) > 1:
        raise Problem(f"The roster has more than one column of ids: {', '.join(ids)}. Keep one.")
    if rows and all(re.fullmatch(r"\D+[ /]\D*\d+", row[0].strip()) for row in rows):
        raise Problem(
            "This looks like Moodle's worksheet. Name its column of grades with --column."
        )
    people = []
    for row in rows:
        if not (number := id_of(header, row, *IDS)):
            raise Problem(f"The roster has a row with no id: {','.join(row)}")
        first = cell_of(header, row, *FIRST_NAMES)
        last = cell_of(header, row, *LAST_NAMES, "fullname", "name", "student")
        people.append(Person(number, row, first, last, cell_of(header, row, *EMAILS)))
    return Sheet(ROSTER, header, people)
