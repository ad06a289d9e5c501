"""Read a Canvas gradebook, a Moodle worksheet or a plain roster, and fill in its scores."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import UnicodeDammit

from ..problem import Problem

CANVAS, MOODLE, ROSTER = "Canvas", "Moodle", "roster"
MEGABYTES = 20
# Both systems need their own spelling of these.
SPELLINGS = {
    CANVAS: ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"],
    MOODLE: ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"],
    ROSTER: [],
}
IDS = ["id", "studentid", "idnumber", "studentnumber", "userid"]
ANY_TITLE = "a assignment homework hw lab problem set week"
EMAILS = ["email", "emailaddress"]
FIRST_NAMES, LAST_NAMES = ["firstname", "givenname"], ["lastname", "surname", "familyname"]


@dataclass
class Person:
    number: str  # their id in the sheet's own system
    row: list[str]
    first_name: str = ""
    last_name: str = ""  # or the whole name, where the sheet does not divide it
    email: str = ""
    aliases: list[str] = field(default_factory=list)  # other ids that a gradebook may have
    late: bool = False

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass
class Sheet:
    system: str
    rows: list[list[str]]  # the header, and all below it
    people: list[Person]
    column: int | None = None  # for the scores
    out_of: float | None = None

    def filled_in(self, scores: Mapping[str, str]) -> bytes:
        """With these scores, by each person's number."""
        assert self.column is not None
        changed = {id(p.row): scores[p.number] for p in self.people if p.number in scores}
        file = io.StringIO()
        for row in self.rows:
            score = changed.get(id(row), row[self.column])
            csv.writer(file).writerow([*row[: self.column], score, *row[self.column + 1 :]])
        return file.getvalue().encode()


def text_of(path: Path) -> str:
    if path.stat().st_size > MEGABYTES * 1e6:
        raise Problem(f"{path.name} is over {MEGABYTES} MB, which is too large for a sheet.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers", ".zip"):
        raise Problem(f"{path.name} is not a CSV file. Save the sheet as CSV.")
    encodings = ["utf-8", "windows-1252"]
    return UnicodeDammit(path.read_bytes(), user_encodings=encodings).unicode_markup or ""


def read_sheet(text: str, titles: list[str], column: str = "") -> Sheet:
    """`titles` are names that the assignment may have in Canvas. `column` overrides them."""
    system, rows = _table(text, column)
    header = rows[0]
    spellings = {simplified(name): name for name in SPELLINGS[system]}
    header[:] = [spellings.get(simplified(name), name.strip()) for name in header]
    if system == CANVAS:
        sheet = _canvas(rows, titles, column)
    else:
        sheet = _moodle(rows, column) if system == MOODLE else _roster(rows)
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


def simplified(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


def as_number(text: str) -> float | None:
    is_number = re.fullmatch(r"\s*\d+([.,]\d+)?([eE][+-]?\d+)?\s*", text)
    return float(text.replace(",", ".")) if is_number else None


def _maximum(cells: list[str]) -> float | None:
    """Scores are scaled to it, so a guess will not do."""
    given = {cell.strip() for cell in cells} - {""}
    values = set(map(as_number, given))
    if None in values or len(values) > 1:
        raise Problem(f"The sheet's maximum grade is not one number: {', '.join(sorted(given))}")
    return values.pop() if values else None


def _table(text: str, column: str) -> tuple[str, list[list[str]]]:
    """Whose sheet it is, and its rows from the header on, without the empty ones."""
    for separator in ",;\t|":
        try:
            lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
            rows = [row for row in lines if "".join(row).strip()]
        except csv.Error:
            continue
        for start, row in enumerate(rows):
            names = set(map(simplified, row))
            is_named = bool(column) and simplified(column) in names
            if "identifier" in names or is_named and _is_worksheet(rows[start + 1 :]):
                system = MOODLE
            elif {"student", "id"} <= names and names & {"sisloginid", "sisuserid", "section"}:
                system = CANVAS
            elif names & {*IDS}:
                system = ROSTER
            else:
                continue
            for long in (r for r in rows[start:] if "".join(r[len(row) :]).strip()):
                raise Problem(
                    f"This row has more cells than the sheet's header: {separator.join(long)}"
                )
            table = [r + [""] * len(row) for r in rows[start:]]
            used = [i for i in range(len(row)) if any(r[i].strip() for r in table)]
            return system, [[r[i] for i in used] for r in table]
    raise Problem(
        "The sheet has no header that names its students: Student and ID for Canvas, Identifier "
        "for Moodle, or id for a roster. For Moodle in another language, name the column of grades "
        "with --column."
    )


def _is_worksheet(rows: list[list[str]]) -> bool:
    return bool(rows) and all(re.fullmatch(r"\D+\d+\s*", row[0]) for row in rows)


def _place(header: list[str], names: list[str]) -> int | None:
    """The column with the first of these names that the header has."""
    for name in names:
        places = [i for i, title in enumerate(header) if simplified(title) == simplified(name)]
        if len(places) > 1:
            raise Problem(f"The sheet has two columns called {header[places[0]]}. Delete one.")
        if places:
            return places[0]
    return None


def _cell(header: list[str], row: list[str], names: list[str]) -> str:
    place = _place(header, names)
    return "" if place is None else " ".join(row[place].split())


def _id(header: list[str], row: list[str], names: list[str]) -> str:
    return re.sub(r"^'?(\d+)(?:[.,]0+)?$", r"\1", _cell(header, row, names))


def _canvas(rows: list[list[str]], titles: list[str], column: str) -> Sheet:
    header, people, out_of = rows[0], [], None
    assignments = {i: m[1] for i, t in enumerate(header) if (m := re.fullmatch(r"(.*)\(\d+\)", t))}
    if column:
        forms = {i: (header[i], title) for i, title in assignments.items()}
        places = [i for i in forms if simplified(column) in map(simplified, forms[i])]
    else:
        places = [i for i, title in assignments.items() if _is_titled(title, titles)]
        if not places and len(assignments) == 1:
            # A lone column serves if it is empty, and its title has no other assignment's number.
            ((place, title),) = assignments.items()
            is_used = any(_id(header, row, ["id"]) and row[place].strip() for row in rows[1:])
            is_other = any(number not in "".join(titles) for number in re.findall(r"\d+", title))
            places = [] if is_used or is_other else [place]
    if len(places) != 1:
        choices = "; ".join(header[i] for i in places or assignments) or "it has no assignments"
        raise Problem(
            f"Which column of the sheet is for this assignment? Name it with --column: {choices}"
        )
    for row in rows[1:]:
        name = _cell(header, row, ["student"])
        if simplified(name) == "pointspossible":
            out_of = _maximum([row[places[0]]])
        elif number := _id(header, row, ["id"]):
            last, _, first = name.partition(",")
            aliases = [_id(header, row, [other]) for other in ("sisuserid", "sisloginid")]
            number = number.lstrip("0") or "0"
            people.append(Person(number, row, first.strip(), last, aliases=aliases))
        elif name:
            raise Problem(f"The sheet has no ID for {name}.")
    return Sheet(CANVAS, rows, people, places[0], out_of)


def _is_titled(title: str, names: list[str]) -> bool:
    """Does it hold one of the names and nothing foreign, unlike "Quiz on log-loss"?"""

    def words(text: str) -> set[str]:
        return set(re.findall(r"[^\W\d_]+|[1-9]\d*", text.casefold()))

    is_named = any(words(name) <= words(title) for name in names)
    return is_named and words(title) <= words(" ".join([*names, ANY_TITLE]))


def _moodle(rows: list[list[str]], column: str) -> Sheet:
    header, people = rows[0], []
    if (place := _place(header, [column or "grade"])) is None:
        raise Problem(f"The worksheet has no column {column or 'Grade'}. Name it with --column.")
    is_english = "Identifier" in header
    for row in rows[1:]:
        identifier = _cell(header, row, ["identifier"]) if is_english else row[0].strip()
        if not (number := re.search(r"\d+$", identifier)):
            raise Problem(f"The worksheet has a row with no participant number: {','.join(row)}")
        email = next((c.strip() for c in row if re.fullmatch(r"\s*[^\s@]+@[^\s@]+\s*", c)), "")
        name = _cell(header, row, ["fullname"]) if is_english or not email else row[1].strip()
        aliases = [_id(header, row, [other]) for other in ("idnumber", "username")]
        late = bool(re.search(r"\blate\b", _cell(header, row, ["status"])))
        people.append(Person(number[0], row, "", name, email, aliases, late))
    limit = _place(header, ["maximumgrade"]) if is_english else place + 1
    out_of = _maximum([row[limit] for row in rows[1:]]) if limit and limit < len(header) else None
    return Sheet(MOODLE, rows, people, place, out_of)


def _roster(rows: list[list[str]]) -> Sheet:
    header, people = rows[0], []
    if len(ids := [title for title in header if simplified(title) in IDS]) > 1:
        raise Problem(f"The roster has more than one column of ids: {', '.join(ids)}. Keep one.")
    if rows[1:] and all(re.fullmatch(r"\D+[ /]\D*\d+", row[0].strip()) for row in rows[1:]):
        raise Problem(
            "This looks like Moodle's worksheet. Name its column of grades with --column."
        )
    for row in rows[1:]:
        if not (number := _id(header, row, IDS)):
            raise Problem(f"The roster has a row with no id: {','.join(row)}")
        first = _cell(header, row, FIRST_NAMES)
        last = _cell(header, row, [*LAST_NAMES, "fullname", "name", "student"])
        people.append(Person(number, row, first, last, _cell(header, row, EMAILS)))
    return Sheet(ROSTER, rows, people)
