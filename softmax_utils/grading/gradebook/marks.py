"""A mark belongs to the student's own answer, and to nothing else."""

from collections.abc import Mapping
from typing import NamedTuple

from nbformat import NotebookNode

from .. import cells


class Mark(NamedTuple):
    """What a marker gave to one answer."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    grounds: str = ""  # the answer's, when the marker last confirmed it


class Fingerprint(NamedTuple):
    answer: str  # if this changes, the mark is set aside until it comes back
    grounds: str  # what else the marker went by; if this changes, the mark stays, to be confirmed
    earlier: str  # both in one, as versions 0.1.0 and 0.2.0 took them


def remember(marks: dict[str, Mark], given: Mark, is_confirmed: bool, of: Fingerprint) -> None:
    """`marks` holds all that a student was ever given, by the answer's fingerprint."""
    grounds = of.grounds if is_confirmed else marks.get(of.answer, Mark()).grounds
    marks[of.answer] = given._replace(grounds=grounds)


def recall(marks: Mapping[str, Mark], of: Fingerprint) -> tuple[Mark, bool]:
    """An answer's mark, and whether it is confirmed on today's grounds."""
    mark = marks.get(of.answer) or marks.get(of.earlier) or Mark()
    return mark, mark.grounds in (of.grounds, of.earlier)


def fingerprints(graded: NotebookNode, edition: NotebookNode) -> dict[str, Fingerprint]:
    """For each cell that takes a score or a comment. A test's answer is the code that it tries."""
    theirs = {cells.name_of(cell): cell for cell in graded.cells}
    added = list(filter(cells.is_added, graded.cells))
    found, earlier, answer = {}, _earlier_fingerprints(graded), None
    for name in filter(earlier.__contains__, map(cells.name_of, edition.cells)):
        cell = theirs[name]
        grounds = [cell.metadata.get("about_the_file")]
        if cells.is_answer(cell):
            is_stub = cells.is_blank(cell) or cell.cell_type == "code" and cells.is_skipped(cell)
            answer = None if is_stub else _text(cell)
        if cells.is_test(cell):
            function = cell.metadata.get("task", {}).get("function", "")
            grounds += [cells.error_of(cell) is None, cells.definitions(function, added)]
        elif answer is None:
            grounds += cell.metadata.get("answer_may_be_in", [])
        found[name] = Fingerprint(
            cells.digest([name, answer]), cells.digest(grounds), earlier[name]
        )
    return found


def _text(cell: NotebookNode) -> tuple[str, object]:
    return cell.source.replace("< ", "<").strip(), cell.get("attachments") or None


def _earlier_fingerprints(graded: NotebookNode) -> dict[str, str]:
    """Those versions' gradebooks keep their marks under these."""
    unnamed = (cell.source for cell in graded.cells if not cells.name_of(cell))
    added = [source for source in unnamed if not source.startswith(cells.FOR_THE_MARKER)]
    found, answer = {}, None
    for cell in graded.cells:
        if cells.is_answer(cell):
            answer = _text(cell)
        elif not cells.is_graded(cell):
            continue
        basis = [cells.name_of(cell), answer, cell.metadata.nbgrader.get("points")]
        if cells.is_test(cell):
            basis += [cells.error_of(cell) is None]
        if doubt := cell.metadata.get("doubt"):
            basis += [doubt, added]
        elif cells.is_marked_by_hand(cell) and cells.is_blank(cell):
            basis += [added]
        found[cells.name_of(cell)] = cells.digest(basis)
    return found
