"""Use the site's explorers and exercises in Chromium, and compare them with native Python."""

import gzip
import inspect
import pickle
import re
import shutil
import string

import pytest

from scripts.browser import SITE, browser_page
from softmax_utils import exercises, explorers
from tests.helpers.lessons import answers
from tests.helpers.site import BODY, FIRST, RIGHT, expect, text_of, verdict, write

pytestmark = pytest.mark.slow
NUMBER = r"-?\d+\.?\d*"


@pytest.fixture
def page(site):
    with browser_page() as page:
        page.goto(site + FIRST)
        yield page


def picture(form):
    return form.locator("svg[role=img]:visible")


def assert_shows(form, explorer, layout):
    """The same words, and the same marks to within rounding."""
    parsed = "svg => new DOMParser().parseFromString(svg, 'text/html').body.firstChild"
    label = form.page.evaluate(f"svg => ({parsed})(svg).ariaLabel", explorer.frame(layout))
    expect(picture(form)).to_have_attribute("aria-label", label)
    native = form.page.evaluate(f"svg => ({parsed})(svg).outerHTML", explorer.frame(layout))
    frames = native, picture(form).evaluate("svg => svg.outerHTML")
    native, shown = (re.sub('base64,[^"]*', "", frame) for frame in frames)
    assert re.sub(NUMBER, "", shown) == re.sub(NUMBER, "", native)
    numbers = [[float(n) for n in re.findall(NUMBER, frame)] for frame in (shown, native)]
    assert numbers[0] == pytest.approx(numbers[1], abs=0.11)


def self_contained_answers():
    for answer in answers().values():
        if not re.search(r"\b(math|scipy|Counter|Fraction)\b", inspect.getsource(answer)):
            yield answer


def native(form, folder="notebooks"):
    file = SITE / folder / form.get_attribute("data-file")
    return pickle.loads(gzip.decompress(file.read_bytes()))


@pytest.mark.parametrize("number", exercises.LESSONS)
def test_every_control_and_exercise_does_what_it_does_in_a_kernel(site, number):
    (lesson,) = SITE.glob(f"notebooks/{number:02}*.html")
    module = f"softmax_utils.lessons.lesson{number:02}.explorers"
    own = [name for name in explorers.__all__ if getattr(explorers, name).__module__ == module]
    requests = []
    with browser_page() as page:
        page.context.on("request", lambda request: requests.append(request.url))
        page.goto(f"{site}notebooks/{lesson.name}")
        assert page.locator(".explorer").count() == len(own)
        for form in page.locator(".explorer").all():
            explorer, layouts = native(form)
            for name, control in explorer.controls.items():
                for key, value in ("Home", control.stops[0]), ("End", control.stops[-1]):
                    form.locator(f"[data-name={name}] [type=range]").press(key)
                    explorer.set(**{name: value})
                    assert_shows(form, explorer, layouts["wide"])
            form.get_by_role("button", name="Reset").click()
            explorer.set(**explorer.defaults)
            assert_shows(form, explorer, layouts["wide"])
        for name in (exercise.name for exercise in exercises.LESSONS[number]):
            assert "not attempted" in verdict(page, name)
            for kind in "wrong", "right":
                answer = next(
                    a for a in self_contained_answers() if f"{name}__{kind}" in a.__name__
                )
                code = inspect.getsource(answer).replace(answer.__name__, name)
                expected = exercises.check(name, answer)
                assert verdict(page, name, code) == expected.prose
                assert expected.passed == (kind == "right")
            assert page.inner_text(f"[data-state-of={name}]") == "passed"
    assert any("pyodide.asm.wasm" in url for url in requests)
    assert all(url.startswith((site, "data:", "blob:")) for url in requests)


def test_the_home_page_works_by_touch_and_follows_a_turned_phone(site):
    with browser_page(
        viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True
    ) as page:
        page.goto(site)
        form = page.locator(".explorer")
        explorer, layouts = explorers.scores_and_temperature(), native(form, "")[1]
        slider = form.locator("[type=range]").first
        assert slider.bounding_box()["height"] >= 44
        slider.tap(position={"x": 1, "y": 22})
        expect(form.locator("progress")).to_be_in_viewport(ratio=1)
        explorer.set(f0=-5)
        assert_shows(form, explorer, layouts["narrow"])
        page.set_viewport_size({"width": 800, "height": 390})
        assert_shows(form, explorer, layouts["wide"])
        for typed, taken in ("0.25", "0.25"), ("99", "5"), ("", "5"):
            box = form.locator("[type=number]").first
            box.fill(typed)
            box.press("Enter")
            expect(box).to_have_value(taken)
            explorer.set(f0=float(taken))
            assert_shows(form, explorer, layouts["wide"])


def test_answers_and_progress_survive_a_reload_and_a_second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    assert "passed" in verdict(page, "odds", RIGHT)
    write(page, "predict", "# never checked")
    page.reload()
    for tab in page, other:
        expect(tab.locator("#exercise-predict .cm-content")).to_have_text("# never checked")
        assert text_of(tab, "odds") == RIGHT
        assert tab.inner_text("[data-state-of=odds]") == "passed"
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#exercise-odds [name=start]")
    assert "not attempted" in verdict(page, "odds")
    assert page.inner_text("[data-state-of=odds]") == "changed since its last check"


def test_every_key_reaches_the_editor(page):
    keys = "# " + string.punctuation + string.ascii_letters + string.digits
    page.locator("#exercise-odds .cm-content").press("ControlOrMeta+a")
    page.keyboard.type(keys)
    assert text_of(page, "odds") == keys


def test_code_that_never_ends_is_stopped_and_its_text_kept(page):
    inside_c = BODY + "import itertools\n    return sum(itertools.repeat(0))"
    for code, words in (BODY + "while True: pass", "stopped after 8"), (inside_c, "no answer in"):
        assert words in verdict(page, "odds", code)
        assert text_of(page, "odds") == code
    assert "passed" in verdict(page, "odds", RIGHT)
    write(page, "odds", "while True: pass")
    page.click("#exercise-odds [name=check]")
    page.click("#exercise-odds [name=stop]")
    assert "You stopped it" in page.inner_text("#exercise-odds .verdict div")
    write(page, "odds", RIGHT)
    assert page.inner_text("[data-state-of=odds]") == "passed"
    assert "passed" in verdict(page, "odds", RIGHT)


def test_whatever_an_answer_prints_or_raises_stays_text(page):
    markup = "<img src=x onerror=alert(1)> $x$ \\\\(y\\\\)"
    for code in f"print('{markup}')", f"raise ValueError('{markup}')":
        for place in BODY, "":
            assert "not right yet" in verdict(page, "odds", place + code)
            assert "<img src=x" in page.inner_text("#exercise-odds .verdict")
            assert not page.locator(".verdict img, .verdict mjx-container").count()


def test_code_that_defines_no_answer_is_told_why(page):
    assert "cannot read" in verdict(page, "odds", "def odds(:")
    assert "passed" in verdict(page, "odds", RIGHT)
    assert "a function called odds" in verdict(page, "odds", RIGHT.replace("odds", "ods"))
    assert page.inner_text("[data-state-of=odds]") == "not right yet"
    assert "line 3" in verdict(page, "odds", RIGHT + "\nimport scipy")
    assert "data sets" in verdict(page, "odds", BODY + "su.load_fashion_mnist()")
    assert "RecursionError" in verdict(page, "odds", BODY + "return odds(scores, a, b, 1)")


@pytest.mark.parametrize("lost", ["worker.js", "pyodide.mjs", ".wasm", ".whl", ".explorer"])
def test_a_failed_load_says_so_leaves_the_still_and_can_be_tried_again(page, lost):
    form, missing = page.locator(".explorer").first, re.compile(f"{re.escape(lost)}$")
    still, slider = picture(form).get_attribute("aria-label"), form.locator("[type=range]").first
    page.context.route(missing, lambda route: route.fulfill(status=404))
    slider.press("Home")
    expect(form.get_by_role("status")).to_contain_text("could not be loaded")
    assert picture(form).get_attribute("aria-label") == still
    assert slider.input_value() == slider.get_attribute("value")
    page.context.unroute(missing)
    slider.press("Home")
    if lost != ".explorer":
        expect(form.locator("progress")).to_be_visible()
    expect(picture(form)).not_to_have_attribute("aria-label", still)


def test_a_diagnosis_links_to_its_section(page, site):
    page.goto(f"{site}notebooks/02_overflow_and_normalization.html")
    verdict(page, "softmax", "def softmax(F):\n    return np.exp(F) / np.exp(F).sum(1)[:, None]")
    page.get_by_role("link", name='See lesson 02, "Subtract the maximum"').click()
    expect(page.get_by_role("heading", name="Subtract the maximum")).to_be_in_viewport()
    for section in {m.section for e in exercises.EXERCISES.values() for m in e.mistakes}:
        anchor = "-".join(re.findall("[a-z0-9]+", section[3:].lower()))
        assert f'id="{anchor}"' in next(SITE.glob(f"notebooks/{section[:2]}*")).read_text("utf-8")


def test_a_slider_and_a_check_work_in_firefox(site):
    from selenium import webdriver
    from selenium.webdriver.support.wait import WebDriverWait

    options, keys = webdriver.FirefoxOptions(), webdriver.Keys
    options.add_argument("--headless")
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    service = webdriver.FirefoxService(shutil.which("geckodriver") or "geckodriver")
    with webdriver.Firefox(options, service) as firefox:
        firefox.set_window_size(1300, 950)
        firefox.get(site + FIRST)
        wait = WebDriverWait(firefox, 90)

        def find(selector):
            return wait.until(lambda _: firefox.find_element("css selector", selector))

        def frame():
            return firefox.execute_script("return document.querySelector('.scene svg').ariaLabel")

        find("#exercise-odds .cm-content").send_keys(keys.CONTROL, "a")
        webdriver.ActionChains(firefox).send_keys(RIGHT.replace("\n    ", " ")).perform()
        still = frame()
        find(".explorer [type=range]").send_keys(keys.HOME)
        wait.until(lambda _: frame() != still)
        find("#exercise-odds [name=check]").send_keys(keys.ENTER)
        assert "odds: passed" in find("#exercise-odds .verdict div").text
