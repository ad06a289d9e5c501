"""A student's feedback, as Markdown and code. It has no outputs, which can quote hidden inputs."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from nbformat import NotebookNode

from .. import cells
from ..cells import literal
from ..gradebook.rows import GradeRow
from ..submission.execution import TIMEOUT


class Part(NamedTuple):
    source: str
    kind: str = "text"  # or "code", or "quoted" for what the student or the marker wrote
    attachments: Any = None


def feedback(
    edition: NotebookNode, row: GradeRow, graded: tuple[NotebookNode, Any] | None
) -> list[Part]:
    """`graded` is the notebook and its submission in the gradebook, if it could be graded."""
    table, sections = [], []
    if graded:
        notebook, (entry,) = graded[0], graded[1].notebooks
        grades = {grade.name: grade for grade in entry.grades}
        comments = {comment.name: comment.comment for comment in entry.comments}
        theirs = {cells.name_of(cell): cell for cell in notebook.cells if cells.name_of(cell)}
        for title, pairs in groupby(cells.with_titles(edition), key=lambda pair: pair[0]):
            own = [theirs.get(cells.name_of(cell), cell) for _, cell in pairs]
            marked = [grades[name] for name in map(cells.name_of, own) if name in grades]
            if worth := sum(grade.max_score for grade in marked):
                score = sum(grade.score for grade in marked)
                table.append(f"| {literal(title)} | {score:g} / {worth:g} |")
                sections += [p for cell in own for p in _parts(cell, grades, comments)]
    if row.late_penalty:
        table.append(f"| Late penalty | -{row.late_penalty:g} |")
    opening = [
        f"# Feedback on {literal(next(cells.with_titles(edition))[0] or row.assignment)}",
        f"**Score: {row.score or 0:g} / {row.max_score:g}**",
        *(f"Your instructor's adjustment: {literal(words)}." for words in row.adjustments),
        "\n".join(["| Task | Points |", "|:--|--:|", *table]) if table else "",
    ]
    return [Part("\n\n".join(opening)), *sections]


def verdict(test: NotebookNode) -> str:
    if not (error := cells.error_of(test)):
        return "Passed."
    match error.ename:
        case "WrongAnswer" | "Borrowed":
            return f"Failed: {error.evalue}"
        case "InDoubt":
            return f"In doubt: {error.evalue}."
        case name if name == TIMEOUT:
            return "Failed: the time ran out. Look for a loop that never ends."
        case "NameError" | "NotImplementedError":
            return "Failed: the answer is missing or unfinished, or uses an undefined name."
        case "AssertionError":
            return "Failed: the example in the test's cell does not pass."
    # Any other message could quote a hidden input.
    return f"Failed: the answer raises {error.ename}."


def _parts(cell: NotebookNode, grades: dict[str, Any], comments: dict[str, str]) -> Iterator[Part]:
    grade = grades.get(name := cells.name_of(cell))
    points = f": {grade.score:g} / {grade.max_score:g}" if grade else ""
    if cells.is_test(cell):
        by_hand = " The marker set this score." * (grades[name].score != grades[name].auto_score)
        subject = literal(cells.subject_of(cell))
        yield Part(f"**Test{points}** - {subject}\n\n{literal(verdict(cell))}{by_hand}")
        yield from _explanation(cell)
    elif cells.is_answer(cell):
        yield Part(f"**Your answer{points}**")
        if cell.cell_type == "code":
            yield Part(cell.source, "code")
        elif not cells.is_blank(cell):
            yield Part(cell.source, "quoted", cell.get("attachments"))
        if comment := comments.get(name):
            yield from (Part("**The marker's comment**"), Part(comment, "quoted"))
    elif cell.cell_type == "markdown":
        yield Part(cell.source, attachments=cell.get("attachments"))


def _explanation(test: NotebookNode) -> Iterator[Part]:
    if explanation := test.metadata.get("explanation"):
        yield Part(f"Here is a small input that goes wrong. {literal(explanation['prose'])}")
        yield Part(_listing(explanation["listing"]), "quoted")
    elif (error := cells.error_of(test)) and error.ename == "AssertionError":
        yield Part(_listing(test.source.partition(cells.HIDDEN)[0].strip()), "quoted")


def _listing(text: str) -> str:
    """Indented, since a student's text could close a fence."""
    return "\n".join(f"    {line}" for line in text.splitlines())
