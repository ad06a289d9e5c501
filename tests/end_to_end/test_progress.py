"""The site remembers where a reader was."""

import json
import shutil

import pytest

from scripts.browser import SITE, browser_page
from softmax_utils.exercises import EXERCISES, LESSONS
from tests.helpers.site import FIRST, RIGHT, expect, state_of, text_of, verdict, write

pytestmark = pytest.mark.slow


def as_the_release_stored(page, names):
    items = {f"softmax-tutorial/{name}/state": "passed" for name in names}
    items |= {f"softmax-tutorial/{name}/code": f"# my {name}" for name in names}
    page.evaluate("items => Object.assign(localStorage, items)", items)
    page.reload()


def of_lessons(*numbers):
    return [exercise.name for number in numbers for exercise in LESSONS[number]]


@pytest.mark.parametrize(
    "passed, words, target",
    [
        ([], "Start with lesson 01", "01_softmax_definition.html"),
        (["odds"], "1 of 30 exercises passed. Go on with lesson 01", "#exercise-predict"),
        (["odds", *of_lessons(3)], "Go on with lesson 04", "04_gradients.html"),
        (of_lessons(1, 10), "Go on with lesson 02", "normalization.html"),
        (list(EXERCISES), "30 of 30 exercises passed. Go on with lesson 11", "pytorch.html"),
    ],
)
def test_the_home_page_and_the_sidebar_lead_on_from_what_the_release_stored(
    site, passed, words, target
):
    with browser_page() as page:
        page.goto(site)
        as_the_release_stored(page, passed)
        expect(page.locator(".start")).to_contain_text(words)
        assert page.locator(".start a").first.get_attribute("href").endswith(target)
        if passed:
            page.goto(f"{site}docs/using.html")
            expect(page.locator(".course-progress")).to_contain_text(words)
            assert (
                page.locator("nav .tally").first.inner_text()
                == f"{len({*of_lessons(1)} & {*passed})} of 3"
            )


def test_a_pass_belongs_to_the_text_that_earned_it(site):
    with browser_page() as page:
        page.goto(site + FIRST)
        as_the_release_stored(page, ["odds"])
        expect(state_of(page, "odds")).to_have_text("passed")
        for text, state in ("# new", "changed since its last check"), ("# my odds", "passed"):
            write(page, "odds", text)
            expect(state_of(page, "odds")).to_have_text(state)
            page.reload()
            expect(state_of(page, "odds")).to_have_text(state)
            assert page.inner_text(".course-progress").startswith("1" if state == "passed" else "0")


def test_two_copies_on_one_host_keep_their_answers_apart(site):
    (other := SITE.with_name("other")).unlink(missing_ok=True)
    other.symlink_to(SITE)
    with browser_page() as page:
        for address, text in (site, "# here"), (f"{site}../other/", "# there"):
            page.goto(address + FIRST)
            expect(page.locator("#exercise-odds .cm-content")).to_contain_text("NotImplemented")
            write(page, "odds", text)
        page.goto(site + FIRST)
        expect(page.locator("#exercise-odds .cm-content")).to_have_text("# here")
    other.unlink()


def test_answers_go_to_a_file_and_come_back_and_nothing_is_replaced_unasked(site, tmp_path):
    with browser_page() as page:
        page.goto(site + FIRST)
        assert "passed" in verdict(page, "odds", RIGHT)
        write(page, "predict", "# é <b>")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save answers").click()
        file = shutil.copy(saved.value.path(), tmp_path / "answers.json")
        page.evaluate("localStorage.clear()")
        page.reload()
        write(page, "predict", "# newer")

        def load(content, words):
            chosen = {"name": "a.json", "mimeType": "application/json", "buffer": content}
            page.set_input_files(".backup input", chosen)
            expect(page.locator(".backup [role=status]")).to_contain_text(words)

        broken = json.loads(file.read_bytes()) | {"answers": {"odds": {"code": 3}}}
        for content in b"", b"null", file.read_bytes()[:-9], json.dumps(broken).encode():
            load(content, "it is damaged")
        load(b" " * 6_000_000, "over 5 MB")
        page.once("dialog", lambda dialog: dialog.dismiss())
        load(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"), "answers: 1.")
        assert (text_of(page, "odds"), text_of(page, "predict")) == (RIGHT, "# newer")
        assert state_of(page, "odds").inner_text() == "passed"
        page.once("dialog", lambda dialog: dialog.accept())
        load(file.read_bytes(), "answers: 2.")
        assert text_of(page, "predict") == "# é <b>"
