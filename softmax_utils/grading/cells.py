"""What each cell of an assignment is for, from nbgrader's metadata."""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode

HIDDEN = "### BEGIN HIDDEN TESTS"
STUBS = {"", "YOUR ANSWER HERE"}
SETUP = "setup"  # the first cell, which is worth nothing and carries any doubt about the whole file
IN_DOUBT, FOR_THE_MARKER = BANNERS = "**In doubt:**", "**For the marker:**"


def name_of(cell: NotebookNode) -> str:
    """Empty for a cell that a student added."""
    return str(_role(cell).get("grade_id", ""))


def is_added(cell: NotebookNode) -> bool:
    """By the student: it is not the instructor's, with or without a name, and not the grader's."""
    return not (name_of(cell) or cell.metadata.get("given") or cell.source.startswith(BANNERS))


def is_graded(cell: NotebookNode) -> bool:
    return bool(_role(cell).get("grade"))


def is_answer(cell: NotebookNode) -> bool:
    return bool(_role(cell).get("solution"))


def is_locked(cell: NotebookNode) -> bool:
    return not is_answer(cell) and bool(_role(cell).get("locked") or is_graded(cell))


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_graded(cell) and not is_answer(cell)


def is_marked_by_hand(cell: NotebookNode) -> bool:
    return is_graded(cell) and is_answer(cell)


def is_blank(cell: NotebookNode) -> bool:
    return cell.source.strip() in STUBS


def is_skipped(cell: NotebookNode) -> bool:
    return "skip-execution" in cell.metadata.get("tags", [])


def has_solution_markers(cell: NotebookNode) -> bool:
    markers = r"### (BEGIN|END) (SOLUTION|HIDDEN TESTS)|\*\*Model answer\.\*\*"
    return (is_answer(cell) or is_added(cell)) and bool(re.search(markers, cell.source))


def definitions(function: str, cells: list[NotebookNode]) -> list[str]:
    """Each cell's text from where it defines the function, unless that is a stub."""
    found = (re.search(rf"(?ms)^def {function}\(.*", cell.source) for cell in cells)
    return [match[0] for match in found if match and "NotImplementedError" not in match[0]]


def literal(text: str) -> str:
    """Markdown that shows this text as it is."""
    return re.sub(r"([\\`*\[<&|$])", r"\\\1", " ".join(text.split()))


def without_tags(markdown: str) -> str:
    """ "<b" would open a tag in a reader's browser. "< b" is text, and the same in a formula."""
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)


def error_of(cell: NotebookNode) -> NotebookNode | None:
    return next((out for out in cell.get("outputs", []) if out.output_type == "error"), None)


def label_tests(notebook: NotebookNode) -> None:
    """Note which function each test tries, and by which rule, before its hidden part is cut."""
    for cell in filter(is_test, notebook.cells):
        if call := re.search(r"""hidden_test\(\s*["'](\w+)["'](.*)""", cell.source):
            cell.metadata.task = {"function": call[1], "helpers": "helpers=True" in call[2]}


def with_titles(notebook: NotebookNode) -> Iterator[tuple[str, NotebookNode]]:
    """Each cell, with the heading of the task that it belongs to."""
    title = ""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and is_locked(cell):
            headings = re.findall(r"^#+ (.+?)(?: \(\d+ points?.*)?$", cell.source, re.MULTILINE)
            title = headings[0] if headings else title
        yield title, cell


def subject_of(test: NotebookNode) -> str:
    """What the test's opening comment says that it tries."""
    comment = re.match(r"# (?:[\d.]+ points?: )?(.+)", test.source)
    return comment[1] if comment else name_of(test)


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def fingerprint(notebook: NotebookNode) -> str:
    """Tells whether a file is still the one that was graded."""
    return digest([cell.source for cell in notebook.cells])


def _role(cell: NotebookNode) -> dict[str, Any]:
    role = cell.metadata.get("nbgrader")
    return role if isinstance(role, dict) else {}
