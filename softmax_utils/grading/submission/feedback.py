"""A student's page of feedback. It shows no outputs, since they can quote hidden inputs."""

from html import escape
from itertools import groupby
from typing import Any

from nbformat import NotebookNode

from .. import cells
from .execution import TIMEOUT

STYLE = """body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 sans-serif }
table { width: 100%; border-collapse: collapse }
td, th { padding: 0.3rem 0.5rem; border-top: 1px solid #ccc; text-align: left; vertical-align: top }
td:last-child { white-space: nowrap; text-align: right }
pre, blockquote { white-space: pre-wrap; overflow-wrap: anywhere }
pre { padding: 0.7rem; background: #f3f3f3 }
blockquote { margin: 1rem 0; padding-left: 0.7rem; border-left: 4px solid #0072b2 }"""


def page(edition: NotebookNode, graded: NotebookNode, work: Any) -> str:
    """`work` is the submission in the gradebook."""
    (entry,) = work.notebooks
    grades = {grade.name: grade for grade in entry.grades}
    comments = {comment.name: comment.comment for comment in entry.comments}
    theirs = {cells.name_of(cell): cell for cell in graded.cells}
    summary, sections = [], []
    for title, pairs in groupby(cells.with_titles(edition), key=lambda pair: pair[0]):
        own = [theirs[cells.name_of(cell)] for _, cell in pairs if cells.name_of(cell) in theirs]
        marked = [grades[cells.name_of(cell)] for cell in own if cells.name_of(cell) in grades]
        if not (worth := sum(grade.max_score for grade in marked)):
            continue
        summary.append(_row([title], sum(grade.score for grade in marked), worth))
        sections.append(f"<h2>{escape(title)}</h2><table>")
        for cell in filter(cells.is_graded, own):
            grade = grades[cells.name_of(cell)]
            words = ["Your written answer", ""]
            if cells.is_test(cell):
                words = [f"Test: {cells.subject_of(cell)}", verdict(cell)]
                if grade.score != grade.auto_score:
                    words[1] += " The marker set this score."
            sections.append(_row(words, grade.score, grade.max_score))
        sections.append("</table>")
        for cell in filter(cells.is_answer, own):
            sections.append(f"<pre>{escape(cell.source)}</pre>")
            if comment := comments.get(cells.name_of(cell)):
                sections.append(f"<blockquote>{escape(comment)}</blockquote>")
    if penalty := work.late_submission_penalty:
        summary.append(f"<tr><td>Late penalty</td><td>-{penalty:g}</td></tr>")
    heading = escape(next(cells.with_titles(edition))[0] or work.name)
    score = f"Score: {max(0, work.score - penalty):g} / {work.max_score:g}"
    return (
        '<!DOCTYPE html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{heading}</title><style>{STYLE}</style><h1>{heading}</h1>"
        f"<p><b>{score}</b></p><table>{''.join(summary)}</table>{''.join(sections)}</html>"
    )


def verdict(test: NotebookNode) -> str:
    if not (error := cells.error_of(test)):
        return "Passed."
    match error.ename:
        case "WrongAnswer" | "Borrowed" | "InDoubt":
            return f"Failed: {error.evalue}"
        case name if name == TIMEOUT:
            return "Failed: the time ran out. Look for a loop that never ends."
        case "NameError" | "NotImplementedError":
            return "Failed: the answer is missing or unfinished, or uses an undefined name."
        case "AssertionError":
            return "Failed: the example in the test's cell does not pass."
    # Any other message could quote a hidden input.
    return f"Failed: the answer raises {error.ename}."


def _row(words: list[str], score: float, worth: float) -> str:
    texts = [*words, f"{score:g} / {worth:g}"]
    return f"<tr>{''.join(f'<td>{escape(text)}</td>' for text in texts)}</tr>"
