"""Read a CSV file as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

from bs4 import UnicodeDammit

from .problem import Problem

MEGABYTES = 20
Row = list[str]


def text_of(path: Path) -> str:
    if path.stat().st_size > MEGABYTES * 1e6:
        raise Problem(f"{path.name} is over {MEGABYTES} MB, which is too large for a sheet.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers", ".zip"):
        raise Problem(f"{path.name} is not a CSV file. Save the sheet as CSV.")
    encodings = ["utf-8", "windows-1252"]
    return UnicodeDammit(path.read_bytes(), user_encodings=encodings).unicode_markup or ""


def table(text: str, starts_with_header: Callable[[list[Row]], object]) -> list[Row]:
    """The rows from the header on, without empty rows and columns. Empty if there is no header."""
    for separator in ",;\t|":
        try:
            lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
            rows = [row for row in lines if "".join(row).strip()]
        except csv.Error:
            continue
        for start, header in enumerate(rows):
            if not starts_with_header(rows[start:]):
                continue
            for long in (row for row in rows[start:] if "".join(row[len(header) :]).strip()):
                raise Problem(f"This row has more cells than its header: {separator.join(long)}")
            padded = [row + [""] * len(header) for row in rows[start:]]
            used = [i for i in range(len(header)) if any(row[i].strip() for row in padded)]
            return [[row[i] for i in used] for row in padded]
    return []


def as_text(rows: Iterable[Row]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue()


def place_of(header: Row, *names: str) -> int | None:
    """The column with the first of these names that the header has."""
    for name in names:
        places = [i for i, title in enumerate(header) if simplified(title) == simplified(name)]
        if len(places) > 1:
            raise Problem(f"The sheet has two columns called {header[places[0]]}. Delete one.")
        if places:
            return places[0]
    return None


def cell_of(header: Row, row: Row, *names: str) -> str:
    place = place_of(header, *names)
    return "" if place is None else " ".join(row[place].split())


def id_of(header: Row, row: Row, *names: str) -> str:
    """Without the apostrophe or the decimals that a spreadsheet may have given it."""
    return re.sub(r"^'?(\d+)(?:[.,]0+)?$", r"\1", cell_of(header, row, *names))


def simplified(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


def as_number(text: str) -> float | None:
    is_number = re.fullmatch(r"\s*\d+([.,]\d+)?([eE][+-]?\d+)?\s*", text)
    return float(text.replace(",", ".")) if is_number else None
