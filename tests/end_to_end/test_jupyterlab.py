"""The course as a learner meets it, in real JupyterLab."""

import json

import nbformat
import pytest

from scripts.browser import FRAME, browser_page, command, jupyterlab, scroll_to, wait_for_kernel
from softmax_utils.launcher.save_hook import WIDGET_VIEW
from tests.helpers.site import expect

pytestmark = pytest.mark.slow
EXPLORER = "explorers.offset_and_dtype()"
CURRENT = "jupyterapp.shell.currentWidget.context.path"
USERS_OWN = """
c.ServerApp.root_dir = c.FileContentsManager.root_dir = {elsewhere!r}
c.FileContentsManager.preferred_dir = {elsewhere!r}
def sign(model, **_):
    model["content"]["metadata"]["signed"] = True
c.FileContentsManager.pre_save_hook = sign
"""


def in_view(page, element):
    box, window = element.bounding_box(), page.locator(".jp-Notebook:visible").bounding_box()
    return window["y"] <= box["y"] and box["y"] + box["height"] <= window["y"] + window["height"]


def wait_for(cell, words):
    cell.locator(f'{FRAME}[aria-label*="{words}"]').wait_for()


def test_answers_start_hidden_and_unfold_without_running_anything(tmp_path):
    with jupyterlab(tmp_path) as (address, token), browser_page() as page:
        assert page.request.get(f"{address}/api/contents").status == 403
        page.goto(f"{address}/?token={token}")
        wait_for_kernel(page)
        assert "01_softmax" in page.evaluate(CURRENT)
        command(page, "notebook:shutdown-kernel")
        scroll_to(page, "shares(np.array([4, 6]))")
        why, answer = (
            page.locator("p", has_text="The sum is 2, so"),
            page.locator("p", has_text="are not probabilities"),
        )
        choice = page.locator("summary", has_text="−2 and 3")
        choice.wait_for()
        assert not why.is_visible() and not answer.is_visible()
        assert page.locator(".jp-OutputArea-output").count() == 0
        choice.click()
        assert why.is_visible() and not answer.is_visible()
        page.locator("summary", has_text="Open the answer here").first.click()
        assert answer.is_visible()


def test_a_learner_steps_to_a_slider_moves_it_saves_and_comes_back(tmp_path, tmp_path_factory):
    own = USERS_OWN.format(elsewhere=str(tmp_path_factory.mktemp("elsewhere")))
    laptop = {"viewport": {"width": 1366, "height": 680}}
    with jupyterlab(tmp_path, own) as (address, token), browser_page(**laptop) as page:
        (lesson,) = tmp_path.glob("02*.ipynb")
        page.goto(f"{address}/lab/tree/{lesson.name}?token={token}")
        wait_for_kernel(page)
        page.locator(".jp-InputPrompt:visible").first.click()
        for cell in json.loads(lesson.read_bytes())["cells"]:
            page.keyboard.press("Shift+Enter")
            page.wait_for_timeout(200)
            wait_for_kernel(page)
            if EXPLORER in "".join(cell["source"]):
                break
        cell = page.locator(".jp-CodeCell", has_text=EXPLORER)
        wait_for(cell, "Offset: 0. Type of float: float32")
        page.wait_for_timeout(1500)  # JupyterLab scrolls as the output grows
        offset, dtype = cell.locator(".noUi-handle").all()
        assert in_view(page, offset) and in_view(page, dtype)
        assert cell.locator(FRAME).bounding_box() == pytest.approx(
            cell.locator("img").bounding_box(), abs=0.6
        )

        dtype.press("ArrowLeft")
        wait_for(cell, "float16")
        box = cell.locator("input[type=number]")
        box.fill("12.5")
        box.press("Enter")
        wait_for(cell, "Offset: 12.5. Type of float: float16. The plain formula gives NaN")
        cell.get_by_text("Reset").click()
        wait_for(cell, "Offset: 0. Type of float: float32")
        command(page, "docmanager:save")

    saved = lesson.read_text(encoding="utf-8")
    assert '"signed"' in saved and WIDGET_VIEW not in saved  # both hooks ran
    with jupyterlab(tmp_path, own) as (address, token), browser_page() as page:
        page.goto(f"{address}/?token={token}")
        wait_for_kernel(page)
        assert page.evaluate(CURRENT) == lesson.name
        cell = scroll_to(page, EXPLORER)
        cell.get_by_text("Run All Above Selected Cell").wait_for()
        assert not cell.locator("img").is_visible()  # it shows the prediction's answer
        cell.locator("summary").click()
        assert cell.locator("img").bounding_box()["height"] > 200
        assert page.get_by_text("model not found").count() == 0


def test_a_diagnosis_opens_its_section_of_another_lesson(tmp_path):
    code = """import numpy as np; from softmax_utils.exercises import check
check("softmax", lambda F: np.exp(F) / np.exp(F).sum(axis=1, keepdims=True))"""
    nbformat.write(
        nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(code)],
            metadata={"kernelspec": {"name": "python3", "display_name": ""}},
        ),
        tmp_path / "mine.ipynb",
    )
    with jupyterlab(tmp_path) as (address, token), browser_page() as page:
        page.goto(f"{address}/lab/tree/mine.ipynb?token={token}")
        wait_for_kernel(page)
        command(page, "notebook:run-all-cells")
        page.get_by_role("link", name="See lesson 02").click()
        page.wait_for_function(f"{CURRENT}.startsWith('02_')")
        expect(page.locator(".jp-Cell h2", has_text="Subtract the maximum")).to_be_in_viewport()
