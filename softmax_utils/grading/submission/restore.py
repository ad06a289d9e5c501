"""Put a submission back in order, whatever was edited, copied, added or deleted.

A graded cell gets a "doubt" in its metadata if a zero for it might not be the student's due.
"""

import re
from copy import deepcopy

import nbformat
from nbformat import NotebookNode

from ..cells import (
    BANNERS,
    STUBS,
    definitions,
    is_added,
    is_answer,
    is_blank,
    is_locked,
    is_marked_by_hand,
    is_test,
    name_of,
    without_tags,
)


def restore(submitted: list[NotebookNode], edition: NotebookNode) -> NotebookNode:
    """The student's cells in the student's order, with each of the edition's exactly once.

    Only text is taken from the submission.
    """
    submitted = [cell for cell in submitted if name_of(cell) or not cell.source.startswith(BANNERS)]
    added: list[NotebookNode | None] = [
        None if is_retired(cell, edition) else _text_only(cell) for cell in submitted
    ]
    notes: list[str] = []
    missing: set[str] = set()
    # Backwards, so that a deleted cell can return just before the one that follows it.
    returned: list[tuple[int, NotebookNode]] = []
    following = len(added)
    for original in reversed(edition.cells):
        places = [i for i, cell in enumerate(submitted) if descends_from(cell, original)]
        edited = [i for i in places if is_answered(submitted[i], original)]
        if places:
            following = max(
                edited or places, key=lambda i: (submitted[i].get("id") == original.id, i)
            )
        for i in places:
            if i == following or i not in edited:
                added[i] = _written_into(submitted[i], original)
        cell = deepcopy(original)
        cell.metadata.pop("wordings", None)
        cell.metadata.given = True
        if edited:
            _copy_text(submitted[following], cell)
        elif is_answer(cell):
            # A stub that ran would replace an answer written in another cell.
            cell.metadata.tags = ["skip-execution"]
        if is_answer(cell) and len(edited) > 1:
            notes.insert(0, f"answer cell {name_of(cell)} is copied")
        if not places:
            missing.add(name_of(cell))
        returned.insert(0, (following, cell))

    own = [(i, cell) for i, cell in enumerate(added) if cell and not is_blank(cell)]
    # What was typed into a test runs just before it. All else follows the cell that it was in.
    tests = {
        place
        for place, cell in returned
        if "task" in cell.metadata and name_of(cell) not in missing
    }
    placed = [p for p in own if p[0] in tests] + _after_their_answers(returned)
    placed += [p for p in own if p[0] not in tests]
    ordered = [cell for _, cell in sorted(placed, key=lambda pair: pair[0])]
    notes += _gather_written_answers(ordered)
    _raise_doubts(ordered, submitted, missing)
    metadata = {k: v for k, v in edition.metadata.items() if k not in ("retired", "rubrics")}
    return nbformat.v4.new_notebook(cells=ordered, metadata=metadata | {"notes": notes})


def descends_from(cell: NotebookNode, original: NotebookNode) -> bool:
    """A copy keeps the metadata but gets a new id. Some editors drop one, or both."""
    if name_of(cell):
        return name_of(cell) == name_of(original)
    is_same = cell.source.strip() in _handed_out(original) and not is_blank(cell)
    return cell.get("id") == original.id or is_same


def is_answered(cell: NotebookNode, original: NotebookNode) -> bool:
    return not _is_to_read(original) and cell.source.strip() not in STUBS | _handed_out(original)


def is_retired(cell: NotebookNode, edition: NotebookNode) -> bool:
    """Is it the instructor's, from an earlier edition?"""
    return cell.source.strip() in edition.metadata.get("retired", [])


def _is_to_read(original: NotebookNode) -> bool:
    return is_locked(original) or original.cell_type == "markdown" and not name_of(original)


def _after_their_answers(placed: list[tuple[int, NotebookNode]]) -> list[tuple[int, NotebookNode]]:
    """No test runs before its answer, however the cells were shuffled."""
    moved, earliest = [], 0
    for place, cell in placed:
        earliest = place if is_answer(cell) else earliest
        moved.append((max(place, earliest) if is_test(cell) else place, cell))
    return moved


def _gather_written_answers(cells: list[NotebookNode]) -> list[str]:
    """Move the text that was added around a written answer's cell into it, for the marker."""
    notes = []
    for answer in list(filter(is_marked_by_hand, cells)):
        if answer.cell_type != "markdown":
            continue
        start = end = next(i for i, cell in enumerate(cells) if cell is answer)
        while start and is_added(cells[start - 1]):
            start -= 1
        while end + 1 < len(cells) and is_added(cells[end + 1]):
            end += 1
        section = cells[start : end + 1]
        texts = [cell for cell in section if cell.cell_type == "markdown" and not is_blank(cell)]
        if any(cell is not answer for cell in texts):
            answer.source = "\n\n".join(cell.source for cell in texts)
            answer.attachments = {k: v for c in texts for k, v in c.get("attachments", {}).items()}
            notes.append(f"text in added cells was moved into the answer to {name_of(answer)}")
        code = [cell for cell in section if cell.cell_type == "code"]
        if code and is_blank(answer):
            answer.metadata.doubt = f"{name_of(answer)} may be answered in the code cell beside it"
            answer.metadata.answer_may_be_in = [cell.source for cell in code]
        cells[start : end + 1] = [answer, *code]
    return notes


def _raise_doubts(
    cells: list[NotebookNode], submitted: list[NotebookNode], missing: set[str]
) -> None:
    stray_text = [cell.source for cell in cells if is_added(cell) and _is_prose(cell)]
    answer = ""
    for place, cell in enumerate(cells):
        answer = name_of(cell) if is_answer(cell) else answer
        if not is_test(cell) and not (is_marked_by_hand(cell) and is_blank(cell)):
            continue
        if is_marked_by_hand(cell):
            cell.metadata.setdefault("answer_may_be_in", []).extend(stray_text)
        if answer in missing:
            cell.metadata.doubt = f"the file has no cell for {answer}; is it an older edition?"
        elif is_marked_by_hand(cell) and stray_text:
            cell.metadata.setdefault("doubt", f"{answer} may be answered in another cell")
        if function := cell.metadata.get("task", {}).get("function"):
            ran = "\n".join(other.source for other in cells[:place] if other.cell_type == "code")
            if any(text not in ran for text in definitions(function, submitted)):
                cell.metadata.doubt = f"{function} is also written where its tests do not reach it"


def _is_prose(cell: NotebookNode) -> bool:
    """Text, or a code cell that is all comments, has a bare string, or speaks of an answer."""
    only_comments = all(
        line.startswith("#") for line in map(str.strip, cell.source.splitlines()) if line
    )
    has_words = re.search(r"""(?im)^(\"{3}|'{3})|answer|question""", cell.source)
    return cell.cell_type == "markdown" or only_comments or bool(has_words)


def _handed_out(original: NotebookNode) -> set[str]:
    """The cell's text in each edition that students may have."""
    return {original.source.strip(), *original.metadata.get("wordings", [])}


def _written_into(cell: NotebookNode, original: NotebookNode) -> NotebookNode | None:
    """Some editors let a student type in a locked cell. What is new becomes a cell of its own."""
    if not _is_to_read(original):
        return None
    given = {line.strip() for text in _handed_out(original) for line in text.splitlines()}
    lines = [line for line in cell.source.splitlines() if line.strip() not in given]
    return _text_only(NotebookNode(cell_type=original.cell_type, source="\n".join(lines)))


def _text_only(cell: NotebookNode) -> NotebookNode:
    make = nbformat.v4.new_code_cell if cell.cell_type == "code" else nbformat.v4.new_markdown_cell
    return _copy_text(cell, make())


def _copy_text(source: NotebookNode, target: NotebookNode) -> NotebookNode:
    target.source = source.source
    if target.cell_type == "markdown":
        target.source = without_tags(target.source)
        if source.get("attachments"):
            target.attachments = source.attachments
    return target
