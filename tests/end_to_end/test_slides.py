"""Present each deck in Chromium, one key at a time."""

import re

import nbformat
import pytest

from scripts.browser import ROOT, browser_page

pytestmark = pytest.mark.slow
LESSONS = sorted(ROOT.glob("notebooks/0[1-6]*.ipynb"))
SCREEN = {"viewport": {"width": 1280, "height": 720}}
ON_SCREEN = """() => {
    const slide = deck.getCurrentSlide();
    const shown = [...slide.querySelectorAll(".stage *")].filter(part =>
        !part.ownerSVGElement && !part.closest("mjx-speech, .fragment:not(.visible)")
        && part.checkVisibility({visibilityProperty: true}));
    const sticksOut = part => {
        const box = part.getBoundingClientRect();
        return box.left < 0 || box.top < 0 || box.right > 1280 || box.bottom > 720;
    };
    const hasText = part => [...part.childNodes].some(n => n.nodeType === 3 && n.data.trim());
    const written = shown.filter(part => hasText(part) && !part.matches("[role=status]"));
    const pictures = shown.filter(part => part.matches("img"));
    return {
        kind: slide.className, title: slide.querySelector("h1, h2").textContent,
        text: slide.firstChild.innerText, notes: deck.getSlideNotes().length,
        outside: shown.filter(sticksOut).map(part => part.outerHTML.slice(0, 80)),
        smallest: Math.min(...written.map(part => parseFloat(getComputedStyle(part).fontSize))),
        pictures: pictures.map(image => image.getAttribute("src")),
        // Pictures have 200 pixels to the inch, and their smallest labels are 8.5 points.
        labels: pictures.map(({width, height, naturalWidth, naturalHeight}) =>
            Math.min(width / naturalWidth, height / naturalHeight) * 200 * 8.5 / 72),
        choices: [...slide.querySelectorAll(".choices li")].map(li => li.className === "right"),
        steps: shown.filter(part => part.matches(".formula > div > div")).length,
        isLast: deck.isLastSlide() && !deck.availableFragments().next,
    };
}"""


def open_deck(page, site, lesson, query=""):
    page.goto(f"{site}slides/{lesson.stem}.html{query}")
    page.wait_for_function("window.deck?.isReady()")
    page.add_style_tag(content=".fragment { transition: none !important }")


def telling_words(cell):
    """The longest run of plain words in an answer's text or printed output."""
    printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
    text = cell.source if cell.cell_type == "markdown" else printed
    return max(re.findall(r"[A-Za-z][A-Za-z ,]{14,}", text), key=len, default="").strip()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_step_fits_the_screen_and_no_answer_comes_before_its_poll(site, lesson):
    faults, views = [], []
    with browser_page(**SCREEN) as page:
        page.on("pageerror", faults.append)
        page.on(
            "request",
            lambda sent: sent.url.startswith((site, "data:", "blob:")) or faults.append(sent),
        )
        page.on("response", lambda reply: reply.status < 400 or faults.append(reply.url))
        open_deck(page, site, lesson)
        assert not page.locator("[data-mjx-error], mjx-container [fill=red]").count()
        while not views or not views[-1]["isLast"]:
            views.append(page.evaluate(ON_SCREEN))
            page.keyboard.press("Space")
        slides, explorers = (
            page.evaluate("deck.getTotalSlides()"),
            page.locator(".explorer").count(),
        )
    assert not faults
    for view in views:
        assert not view["outside"] and view["notes"] > 50, view
        assert view["smallest"] >= 22 and min(view["labels"], default=12) >= 12, view
        assert not re.search(r"\$|\\[a-z(]|\w\*\*(?!2)", view["text"]), view
    polls = [place for place, view in enumerate(views) if "poll" in view["kind"]]
    for place in polls:
        assert sum(views[place]["choices"]) == 0 and sum(views[place + 1]["choices"]) == 1
    # The guide's estimate: 3 minutes for a poll with its answer, 2 for an explorer, 1 for the rest.
    assert slides + len(polls) + explorers <= 45

    asked, polled = 0, iter(polls)
    for cell in nbformat.read(lesson, 4).cells:
        if any(plan.endswith("poll") for plan in cell.metadata.get("slides", [])):
            asked = next(polled)
        elif "answer" in cell.metadata.get("tags", []) and (words := telling_words(cell)):
            assert not any(words in view["text"] for view in views[: asked + 1]), words
    assert len(polls) >= 4 and not any(views[place]["pictures"] for place in polls)


def test_a_derivation_comes_a_step_at_a_time(site):
    with browser_page(**SCREEN) as page:
        open_deck(page, site, LESSONS[2], "#/4")
        for steps in 1, 2, 3, 4:
            assert page.evaluate(ON_SCREEN)["steps"] == steps
            page.keyboard.press("Space")


def test_an_explorer_is_live_and_gives_the_keys_back_and_the_notes_open(site):
    with browser_page(**SCREEN) as page:
        open_deck(page, site, LESSONS[0])
        number = page.evaluate("deck.getSlides().findIndex(s => s.querySelector('.explorer'))")
        page.evaluate(f"deck.slide({number})")
        frame = page.locator(".present svg[role=img]:visible")
        still = frame.get_attribute("aria-label")
        page.locator(".present [type=range]").first.click(position={"x": 2, "y": 5})
        page.wait_for_function(
            "([f, still]) => f.querySelector('svg').ariaLabel !== still",
            arg=[page.query_selector(".present .scene"), still],
            timeout=60_000,
        )
        page.keyboard.press("PageDown")
        assert page.evaluate("deck.getIndices().h") == number + 1
        with page.expect_popup() as speakers:
            page.keyboard.press("s")
        speakers.value.get_by_text("the six likeliest words").wait_for()


def test_a_deck_prints_a_page_for_each_slide_with_stills(site):
    with browser_page(**SCREEN) as page:
        open_deck(page, site, LESSONS[0], "?print-pdf")
        page.wait_for_selector(".pdf-page")
        assert page.locator(".still img:visible").count() == page.locator(".explorer").count() == 3
        assert not page.locator(".explorer:visible").count()
        pages = re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))
        assert len(pages) == page.locator("section").count()
