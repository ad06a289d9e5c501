"""Over random terms of edits, resubmissions and runs, a mark follows its answer alone."""

import random
import shutil
import sys
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from softmax_utils.grading import cells as roles, command
from tests.helpers.made_up_class import NAME, after, cells_id, grades, hand_in, mark, read

pytestmark = pytest.mark.slow


def cell(make, name, source, **role):
    plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    return make(source, id=name, metadata={"nbgrader": plain | role | {"grade_id": name}})


def exercise(name):
    stub = f"def {name}():\n    ### BEGIN SOLUTION\n    return 'right'\n    ### END SOLUTION"
    return [
        cell(new_markdown_cell, f"{name}-task", f"## Task {name}\n\nWrite it.", locked=True),
        cell(new_code_cell, name, stub, solution=True),
        cell(new_code_cell, f"{name}-test", f"assert {name}()", grade=True, points=4),
        cell(new_markdown_cell, f"{name}-question", f"## About {name}\n\nSay why.", locked=True),
        cell(new_markdown_cell, f"{name}-why", "Because.", grade=True, solution=True, points=5),
    ]


def without_a_kernel(notebook, *_):
    """A test passes if the answer before it says "right"."""
    for own in notebook.cells:
        if roles.is_answer(own):
            answer = own.source
        elif roles.is_test(own) and roles.name_of(own) != "setup" and "right" not in answer:
            own.outputs = [new_output("error", ename="AssertionError", evalue="", traceback=[])]


def named(notebook, name):
    return next(own for own in notebook.cells if own.id == cells_id(notebook, name))


@pytest.fixture
def grade(tmp_path, monkeypatch):
    """Runs the command in this process, in a course folder with a small assignment."""
    for module in "editions", "submission.autograde":
        monkeypatch.setattr(f"softmax_utils.grading.{module}.execute", without_a_kernel)
    monkeypatch.setattr("softmax_utils.grading.submission.sandbox.is_available", bool)
    monkeypatch.setattr("softmax_utils.grading.gradebook.batch._prepare", bool)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nbgrader_config.py").touch()
    (tmp_path / "source" / NAME).mkdir(parents=True)
    title = cell(new_markdown_cell, "title", "# Homework\n\nIt has 18 points.", locked=True)
    setup = cell(new_code_cell, "setup", "import math", grade=True, points=0)
    source = new_notebook(cells=[title, setup, *exercise("f"), *exercise("g")])
    nbformat.write(source, tmp_path / "source" / NAME / f"{NAME}.ipynb")

    def grade(verb, *options):
        monkeypatch.setattr(sys, "argv", ["softmax-grade", verb, NAME, *options])
        command.main()

    grade("revise")
    return grade


def edit_the_source(course, rng, step):
    source = read(course / "source", NAME)
    match rng.randrange(6):
        case 0:
            after(source, rng.choice(["f-why", "g-why"]), *exercise(f"h{step}"))
        case 1:
            question = named(source, rng.choice(["title", "f-question", "g-question", "g-task"]))
            question.source = question.source[:-2] + f"{step}."
        case 2:
            named(source, rng.choice(["f-why", "g-why", "f-test"])).metadata.nbgrader.points += 1
        case 3:
            after(source, "f-why", new_markdown_cell(f"A hint, in a plain cell: {step}."))
        case 4:
            plain = [own for own in source.cells if not roles.name_of(own)]
            source.cells = [own for own in source.cells if own not in plain[:1]]
        case 5:
            stub = named(source, "f")
            stub.source = f"# Version {step}\n{stub.source}"
    nbformat.write(source, course / "source" / NAME / f"{NAME}.ipynb")


def marks_in(course):
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "softmax") as gradebook:
        (work,) = gradebook.find_submission(NAME, "ann").notebooks
        return {g.name: (g.manual_score, g.needs_manual_grade) for g in work.grades}


@pytest.mark.parametrize("seed", range(10))
def test_a_mark_follows_its_answer_through_a_random_term(grade, tmp_path, seed):
    rng, editions, given = random.Random(seed), [read(tmp_path / "release", NAME)], {}
    choices = {"f": [None, "f = 1", "f = 2"], "f-why": ["So.", "If a<b.", "No."]}
    choices |= {"g": ["g = 'right'", "g = 0"], "g-why": [None, "Thus."]}
    answers = {name: rng.choice(texts) for name, texts in choices.items()}
    marked_on = {"f-test": "f", "f-why": "f-why", "g-why": "g-why"}
    for step in range(14):
        if rng.random() < 0.4:
            edit_the_source(tmp_path, rng, step)
            grade("revise")
            editions.append(read(tmp_path / "release", NAME))
        if step == 0 or rng.random() < 0.6:
            name = rng.choice(list(choices))
            answers[name] = rng.choice(choices[name])
            notebook = deepcopy(rng.choice(editions))
            for name, text in answers.items():
                named(notebook, name).source = text or named(notebook, name).source
            after(notebook, "setup", new_code_cell(f"mended = {step}"))
            hand_in(tmp_path, "ann", notebook)
        grade("run", *["--again"] * (rng.random() < 0.3))
        for name, (score, is_flagged) in marks_in(tmp_path).items():
            if name in marked_on:
                answer = answers[marked_on[name]]
                assert score == given.get((name, answer)), (step, name)
                assert is_flagged == (score is None and "why" in name and answer is not None)
                if rng.random() < 0.4:
                    given[name, answer] = rng.randrange(5)
                    mark(tmp_path, "ann", name, given[name, answer])
    assert given


@pytest.fixture
def handout(grade, tmp_path):
    handout = read(tmp_path / "release", NAME)
    named(handout, "f").source = "f = 'right'"
    return handout


def outcome(grade, course, notebook=None):
    if notebook:
        hand_in(course, "ann", notebook)
    grade("run")
    row = grades(course)["ann"]
    return row["status"], float(row["score"])


def test_a_mark_for_text_elsewhere_stays_when_that_changes_but_is_not_final(
    grade, handout, tmp_path
):
    stray = new_markdown_cell("My answers: so.")
    assert outcome(grade, tmp_path, after(handout, "setup", stray)) == ("needs marking", 4)
    for name in "f-why", "g-why":
        mark(tmp_path, "ann", name, 3)
    assert outcome(grade, tmp_path) == ("graded", 10)
    stray.source = "My answers: not so."
    assert outcome(grade, tmp_path, handout) == ("needs marking", 10)
    stray.source = "My answers: so."
    assert outcome(grade, tmp_path, handout) == ("graded", 10)
    mark(tmp_path, "ann", "f-why", None)  # typed, then cleared
    assert outcome(grade, tmp_path) == ("needs marking", 7) and marks_in(tmp_path)["f-why"][1]


def test_the_graders_own_cells_are_not_the_students(grade, handout, tmp_path):
    named(handout, "f-why").source = "So."
    outcome(grade, tmp_path, handout)
    mark(tmp_path, "ann", "f-why", 5)
    graded = tmp_path / "autograded/ann" / NAME
    assert "the solution edition says\\n" in (graded / f"{NAME}.ipynb").read_text()
    shutil.copytree(graded, tmp_path / "submitted/ann" / NAME, dirs_exist_ok=True)
    assert outcome(grade, tmp_path) == ("graded", 9)


def test_a_mark_above_a_questions_new_worth_is_kept_but_not_final(grade, handout, tmp_path):
    named(handout, "f-why").source = "So."
    outcome(grade, tmp_path, handout)
    mark(tmp_path, "ann", "f-why", 5)
    source = read(tmp_path / "source", NAME)
    for points, status in (3, "needs marking"), (5, "graded"):
        named(source, "f-why").metadata.nbgrader.points = points
        nbformat.write(source, tmp_path / "source" / NAME / f"{NAME}.ipynb")
        grade("revise")
        assert outcome(grade, tmp_path) == (status, 9)
