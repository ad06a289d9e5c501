"""What nbval does not check."""

import ast
import re

import nbformat
import pytest

from softmax_utils.checker import rules
from softmax_utils.checker.exercise import Rule
from softmax_utils.exercises import LESSONS
from softmax_utils.launcher.folder import FOLD, learners_copy
from softmax_utils.launcher.save_hook import WIDGET_VIEW
from tests import ROOT

FOLDER = ROOT / "notebooks"
PATHS = {int(path.name[:2]): path for path in FOLDER.glob("[0-9]*.ipynb")}
PATHS["appendix"] = next(FOLDER.glob("appendix*.ipynb"))
NOTEBOOKS = {number: nbformat.read(path, 4) for number, path in PATHS.items()}
RULES = [value for value in vars(rules).values() if isinstance(value, Rule)]


def text(number):
    return "\n".join(cell.source for cell in NOTEBOOKS[number].cells)


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_stored_outputs_come_from_one_clean_run(number):
    code = [cell for cell in NOTEBOOKS[number].cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in NOTEBOOKS[number].metadata
    for cell in code:
        assert "nbval" not in (cell.source + str(cell.metadata)).lower()
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert WIDGET_VIEW not in output.get("data", {})
        if re.search(r"^(plots|explorers)\.", cell.source, re.MULTILINE):
            assert cell.outputs[-1].data["image/png"] and cell.outputs[-1].metadata["image/png"].alt


@pytest.mark.parametrize("number", LESSONS)
def test_exercises_are_all_there_and_start_calmly(number):
    names = re.findall(r'^check\("(\w+)", \1\)', text(number), re.MULTILINE)
    assert names == [exercise.name for exercise in LESSONS[number]]
    checks = [cell for cell in NOTEBOOKS[number].cells if '\ncheck("' in cell.source]
    assert all("not attempted" in cell.outputs[0].data["text/plain"] for cell in checks)


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_links_and_the_sections_that_feedback_names_exist(number):
    for target in re.findall(r"[a-z\d ]{4}\]\((?!http)([^)]+)\)", text(number)):
        assert (FOLDER / target).is_file()
    for mistake in (m for exercise in LESSONS.get(number, []) for m in exercise.mistakes):
        lesson, title = mistake.section.split(" ", 1)
        assert f"## {title}\n" in text(int(lesson))


@pytest.mark.parametrize("number", LESSONS)
def test_a_task_states_just_the_rules_that_are_checked(number):
    cells = NOTEBOOKS[number].cells
    assert "Leave the arguments unchanged" in text(number)
    for exercise in LESSONS[number]:
        at = next(i for i, cell in enumerate(cells) if f'check("{exercise.name}"' in cell.source)
        stated = [rule for rule in RULES if rule.words in cells[at - 1].source]
        assert set(stated) == set(exercise.rules)


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_no_assert_fails_without_saying_why(number):
    code = "\n".join(cell.source for cell in NOTEBOOKS[number].cells if cell.cell_type == "code")
    assert all(node.msg for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Assert))


@pytest.mark.parametrize("number", [*LESSONS, 11])
def test_a_learners_copy_hides_each_predictions_answer(number):
    notebook = nbformat.reads(learners_copy(PATHS[number]), 4)
    nbformat.validate(notebook)
    cells = notebook.cells
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    questions = [i for i, cell in enumerate(cells) if "**Predict first.**" in cell.source]
    assert len(questions) >= 3
    for i in questions:
        choices = re.findall(r"</summary>\s+(\S+)", cells[i].source)
        assert not choices or 2 <= len(choices) <= 4 and sum(c[:5] == "Right" for c in choices) == 1
        following = next(cell for cell in cells[i + 1 :] if cell.cell_type == "markdown")
        is_answered_at_once = "answer" in cells[i + 1].metadata.get("tags", [])
        assert following.source.startswith(FOLD) == is_answered_at_once, cells[i].source


def test_no_place_in_a_list_of_choices_is_a_good_guess():
    def places(number):
        asked = (cell.source for cell in NOTEBOOKS[number].cells if "Predict first" in cell.source)
        reasons = (re.findall(r"</summary>\s+(\w*)", source) for source in asked)
        return [words.index("Right") for words in reasons if words]

    everywhere = [place for number in NOTEBOOKS for place in places(number)]
    assert all(0.28 < everywhere.count(place) / len(everywhere) < 0.39 for place in range(3))
    assert all(len(set(places(number))) > 1 for number in LESSONS)


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_a_lesson_is_short_and_each_question_shares_a_cell_only_with_its_own_answer(number):
    prose = [cell.source for cell in NOTEBOOKS[number].cells if cell.cell_type == "markdown"]
    assert len(" ".join(prose).split()) <= 2700
    for source in (source for source in prose if "<summary>Answer" in source):
        assert source.count("<details") == 1 and source.endswith("</details>")
