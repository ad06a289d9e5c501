"""What grading keeps, sets aside, calls final and uploads. None of it needs nbgrader."""

from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from softmax_utils.grading.gradebook import decisions as d
from softmax_utils.grading.lms.sheet import read_sheet
from softmax_utils.grading.lms.upload import scores_to_upload
from softmax_utils.grading.submission.restore import restore
from tests.helpers.made_up_class import Canvas, as_csv

FOUR, NONE = d.HandGrade(4, None, "Good."), d.HandGrade()


def cell(make, source, name, **role):
    return make(source, id=name, metadata={"nbgrader": {"grade_id": name, **role}})


EDITION = new_notebook(
    cells=[
        cell(new_code_cell, "raise NotImplementedError", "code", solution=True),
        cell(new_code_cell, "assert f()", "test", grade=True, points=1),
        cell(new_markdown_cell, "Why?", "question", locked=True),
        cell(new_markdown_cell, "YOUR ANSWER HERE", "why", solution=True, grade=True, points=5),
    ]
)


def restored(*added, **sources):
    cells = deepcopy(EDITION.cells)
    for own in cells:
        own.source = sources.get(own.id, own.source)
    return restore([*cells, *added], EDITION)


def test_answers_are_kept_wherever_they_were_written_and_tests_are_put_back():
    notebook = restored(new_markdown_cell("And so."), code="f = dir", test="", why="Because.")
    assert [c.source for c in notebook.cells] == [
        "f = dir",
        "assert f()",
        "Why?",
        "Because.\n\nAnd so.",
    ]


def test_a_grade_leaves_with_its_answer_and_returns_with_it():
    first, second = (d.answer_fingerprints(restored(why=words)) for words in ("So.", "No."))
    given, set_aside = dict.fromkeys(first, NONE) | {"why": FOUR}, {}
    recoded = d.answer_fingerprints(restored(why="So.", code="f = dir"))
    assert d.carried_over(given, first, recoded, {}) == given
    changed = d.carried_over(given, first, second, set_aside)
    assert changed["why"] == NONE
    assert d.carried_over(changed, second, first, set_aside) == given


@pytest.mark.parametrize(
    "auto_score, in_doubt, given, known, status",
    [
        (None, False, NONE, True, "needs marking"),
        (0, True, NONE, True, "needs marking"),
        (None, False, FOUR, False, "needs marking"),
        (None, True, d.HandGrade(0), True, "graded"),
        (0, False, NONE, True, "graded"),
    ],
)
def test_work_is_final_only_once_it_is_marked(auto_score, in_doubt, given, known, status):
    assert (
        d.status_of(["why"] if d.needs_marking(auto_score, in_doubt, given, known) else [])
        == status
    )


def test_only_final_scores_are_uploaded():
    work = [(d.GRADED, 20), (d.GRADED, 0), (d.NEEDS_MARKING, 9), (d.NOT_GRADED, None)]
    work += [(d.NOT_SUBMITTED, None), (d.GRADED, 25)]
    table = Canvas.sheet([(n, "A", f"B{n}") for n in range(1, 7)])
    table[-2][Canvas.column] = "EX"
    sheet = read_sheet(as_csv(table), ["Assignment 1", "log-loss"])
    rows = [
        d.GradeRow("", str(n), status=status, score=score, max_score=25)
        for n, (status, score) in enumerate(work, start=1)
    ]
    scores, remarks = scores_to_upload(sheet, {p.number: p for p in sheet.people}, rows)
    assert scores == {"1": "40", "2": "0"} and "scaled" in remarks[0] and "excused" in remarks[1]
