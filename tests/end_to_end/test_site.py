"""Read every page of the site in Chromium."""

import os
import re
import subprocess
import sys
import zipfile
from urllib.parse import unquote, urlsplit

import nbformat
import pytest

from scripts.browser import ROOT, SITE, browser_page
from softmax_utils.launcher.folder import learners_copy

LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
pytestmark = pytest.mark.slow
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    const notProse = "pre, code, .sig, .output, .exercise, svg, mjx-container";
    article.querySelectorAll(notProse).forEach(node => node.remove());
    return article.textContent;
}"""
READY = """async () => {
    document.querySelectorAll("details").forEach(fold => fold.open = true);
    await window.MathJax?.startup?.promise;
    const images = [...document.querySelectorAll("article img")];
    await Promise.all(images.map(image => { image.loading = "eager"; return image.decode() }));
}"""
CUT_OFF = """boxes => boxes.filter(box => {
    const edge = box.closest("article").getBoundingClientRect().right;
    const parts = [box, ...box.querySelectorAll("svg")].filter(part => !part.ownerSVGElement);
    return box.scrollWidth > box.clientWidth + 1
        || parts.some(part => part.getBoundingClientRect().right > edge + 1);
}).map(box => box.querySelector("[data-latex]")?.dataset.latex ?? box.textContent)"""
ALIGNED = """scenes => scenes.every(scene => {
    const [below, above] = ["img", "svg"].map(t => scene.querySelector(t).getBoundingClientRect());
    return ["top", "bottom", "left", "right"].every(s => Math.abs(below[s] - above[s]) < 1);
})"""
ONLY_IN_JUPYTER = (
    r"(?i)run (the|this|its|each|that) (next )?cell|run >|run everything|\?\?|in a cell"
)


def pages():
    found = [
        *SITE.glob("[dn]*/*.html"),
        *(SITE / f"{n}.html" for n in ("index", "get", "CHANGELOG")),
    ]
    assert len(found) >= 20
    return [path.relative_to(SITE).as_posix() for path in found]


def test_every_page_is_whole_on_a_phone_with_no_outside_request(site):
    faults, links, formulas, alts = [], set(), 0, []
    with browser_page(viewport={"width": 390, "height": 800}) as page:
        outside = re.compile(f"^(?!{re.escape(site)})")
        page.context.route(outside, lambda route: (faults.append(route.request.url), route.abort()))
        page.context.on("response", lambda reply: reply.status < 400 or faults.append(reply.url))
        page.context.on("request", lambda sent: "/python/" in sent.url and faults.append(sent.url))
        page.on("pageerror", faults.append)
        for name in pages():
            page.goto(site + name)
            page.evaluate(READY)
            formulas += page.locator("mjx-container").count()
            unrendered = (
                ".math:not(:has(mjx-container)), [data-mjx-error], mjx-container [fill=red]"
            )
            assert page.locator(unrendered).count() == 0, name
            assert not re.search(r"\$|\\[a-z(]|[\w.]\*\*|:::", page.evaluate(PROSE)), name
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, name
            whole = "div.math, .cell_output pre, .pst-scrollable-table-container"
            assert page.locator(whole).evaluate_all(CUT_OFF) == [], name
            # Pictures have 200 pixels to the inch, and their smallest labels are 8.5 points.
            heights = "all => all.map(i => i.width / i.naturalWidth * 200 * 8.5 / 72)"
            assert min(page.locator("article img:visible").evaluate_all(heights), default=9) >= 9
            assert page.locator(".scene:visible").evaluate_all(ALIGNED), name
            alts += page.locator(".figure img").evaluate_all("all => all.map(i => i.alt)")
            links.update(
                page.locator("a[href], link[rel~=icon]").evaluate_all("all => all.map(a => a.href)")
            )
    assert not faults and formulas > 500
    assert f"{site}_static/favicon.svg" in links
    assert len(set(alts)) == len(alts) > 60 and not re.search(r"[$\\]", "".join(alts))
    assert f"{os.environ['GITHUB_SERVER_URL']}/{os.environ['GITHUB_REPOSITORY']}" in links
    for link in (urlsplit(link.removeprefix(site)) for link in links if link.startswith(site)):
        target = (SITE / unquote(link.path)).read_bytes()
        assert not link.fragment or f'id="{unquote(link.fragment)}"'.encode() in target, link


def test_no_code_scrolls_sideways_on_a_laptop(site):
    with browser_page(viewport={"width": 1280, "height": 800}) as page:
        for name in pages():
            page.goto(site + name)
            page.evaluate(READY)
            assert page.locator("article pre, .cm-scroller").evaluate_all(CUT_OFF) == [], name


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_hides_its_answers_offers_its_notebook_and_needs_no_script(site, lesson):
    cells = nbformat.read(lesson, 4).cells
    answers = [cell for cell in cells if "answer" in cell.metadata.get("tags", [])]
    with browser_page(java_script_enabled=False) as page:
        page.goto(f"{site}notebooks/{lesson.stem}.html")
        shown, whole = page.inner_text("article"), " ".join(page.text_content("article").split())
        assert not re.search(ONLY_IN_JUPYTER, whole)
        for cell in answers:
            if cell.cell_type == "markdown":
                words = max(re.findall(r"[A-Za-z][A-Za-z ,]+", cell.source), key=len).strip()
                assert words in whole and words not in shown
        hidden = sum(len(cell.get("outputs", [])) for cell in answers)
        assert page.locator("details.answer:not([open]) .output").count() == hidden
        explorers = sum("explorers." in cell.source for cell in cells if cell.cell_type == "code")
        assert page.locator(".explorer svg[role=img]:visible").count() == explorers
        link = page.get_by_role("link", name="this lesson").get_attribute("href")
    assert (SITE / "notebooks" / link).read_bytes() == learners_copy(lesson)


def test_a_phones_contents_drawer_closes_on_a_tap(site):
    with browser_page(viewport={"width": 390, "height": 800}, has_touch=True) as page:
        page.goto(f"{site}notebooks/{LESSONS[0].stem}.html")
        page.locator(".secondary-toggle:visible").tap()
        page.locator("dialog[open] a", has_text="The formula").tap()
        assert page.url.endswith("#the-formula") and not page.locator("dialog[open]").count()
        page.wait_for_function(
            "Math.abs(document.querySelector('#the-formula').getBoundingClientRect().top) < 200"
        )


def test_no_inline_formula_is_a_tab_stop(site):
    with browser_page() as page:
        page.goto(f"{site}notebooks/{LESSONS[0].stem}.html")
        page.evaluate("MathJax.startup.promise")
        page.wait_for_load_state("networkidle")
        for _ in range(150):
            page.keyboard.press("Tab")
            assert not page.locator("span.math :focus").count()
            if page.locator(".cm-content:focus").count():
                return
        pytest.fail("the first editor was never reached")


def test_a_lesson_links_to_colab(site):
    repository = os.environ["GITHUB_REPOSITORY"]
    for page, lesson in (
        ("get.html", LESSONS[0]),
        *((f"notebooks/{n.stem}.html", n) for n in LESSONS),
    ):
        links = re.findall(r'href="([^"]+)">Open in Colab', (SITE / page).read_text("utf-8"))
        known = f"https://colab.research.google.com/github/{repository}/blob/colab/{lesson.name}"
        assert links == [known]


def test_the_archive_opens_the_course(site, tmp_path):
    (archive,) = SITE.glob("_downloads/*/softmax-tutorial.zip")
    with zipfile.ZipFile(archive) as files:
        assert not [
            name
            for name in files.namelist()
            if re.search(r"node_mod|venv|answer_key|assignm", name)
        ]
        files.extractall(tmp_path)
    launch = [
        sys.executable,
        "-c",
        "from softmax_utils.launcher import main; main()",
        "--no-launch",
    ]
    subprocess.run(launch, cwd=tmp_path / "softmax-tutorial", check=True)
    copies = sorted(tmp_path.glob("softmax-tutorial/softmax-lessons/*.ipynb"))
    assert [copy.read_bytes() for copy in copies] == [learners_copy(path) for path in LESSONS]


def test_no_page_shows_an_assignment(site):
    assert not any(b"### BEGIN SOLUTION" in p.read_bytes() for p in SITE.glob("notebooks/*.html"))
    assert not [path for path in SITE.rglob("*") if "assignments" in path.parts]
    for archive in SITE.rglob("*.zip"):
        assert "answer_key" not in str(zipfile.ZipFile(archive).namelist())
