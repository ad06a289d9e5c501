"""What nbval does not check."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from softmax_utils.exercises import LESSONS, rules
from softmax_utils.exercises.exercise import Rule
from softmax_utils.saving import WIDGET_VIEW

FOLDER = Path(__file__).parents[1] / "notebooks"
NOTEBOOKS = {int(path.name[:2]): nbformat.read(path, 4) for path in FOLDER.glob("*.ipynb")}
RULES = [value for value in vars(rules).values() if isinstance(value, Rule)]


def text(number):
    return "\n".join(cell.source for cell in NOTEBOOKS[number].cells)


@pytest.mark.parametrize("number", LESSONS)
def test_stored_outputs_come_from_one_clean_run(number):
    code = [cell for cell in NOTEBOOKS[number].cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in NOTEBOOKS[number].metadata
    for cell in code:
        assert "nbval" not in (cell.source + str(cell.metadata)).lower()
        assert "≈" not in cell.source or "assert" in cell.source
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


@pytest.mark.parametrize("number", LESSONS)
def test_links_and_the_sections_that_feedback_names_exist(number):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", text(number)):
        assert (FOLDER / target).is_file()
    for mistake in (m for exercise in LESSONS[number] for m in exercise.mistakes):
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


@pytest.mark.slow
def test_lesson_06_on_the_full_set():
    notebook = nbformat.read(FOLDER / "06_training_run.ipynb", 4)
    (setting,) = (cell for cell in notebook.cells if cell.source == 'DATASET = "sample"')
    setting.source = 'DATASET = "full"'
    NotebookClient(notebook).execute()  # the lesson asserts its own claims
    printed = "".join(o.get("text", "") for c in notebook.cells for o in c.get("outputs", []))
    assert "(54000, 784)" in printed and "hardest class: Shirt" in printed
    assert float(re.search(r"test accuracy ≈ (\S+)", printed)[1]) >= 0.842
