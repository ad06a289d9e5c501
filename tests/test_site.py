"""Build the site, and read every page in Chromium."""

import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from lab import browser_page

ROOT = Path(__file__).parents[1]
SITE = ROOT / "build/site"
pytestmark = pytest.mark.slow
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    const notProse = "pre, code, .sig, .output, mjx-container";
    article.querySelectorAll(notProse).forEach(node => node.remove());
    return article.textContent;
}"""


@pytest.fixture(scope="module")
def address():
    subprocess.run([sys.executable, ROOT / "scripts/build_site.py"], check=True)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=SITE)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/"
    server.shutdown()
    server.server_close()


def test_every_page_is_whole_on_a_phone_with_no_outside_request(address):
    pages = ["index.html", *(p.relative_to(SITE).as_posix() for p in SITE.glob("[dn]*/*.html"))]
    assert len(pages) >= 16
    faults, links, formulas = [], set(), 0
    with browser_page(viewport={"width": 390, "height": 800}) as page:
        outside = re.compile(f"^(?!{re.escape(address)})")
        page.route(outside, lambda route: (faults.append(route.request.url), route.abort()))
        page.on("response", lambda response: response.status < 400 or faults.append(response.url))
        for name in pages:
            page.goto(address + name)
            page.evaluate("async () => { await window.MathJax?.startup?.promise }")
            formulas += page.locator("mjx-container").count()
            unrendered = (
                ".math:not(:has(mjx-container)), [data-mjx-error], mjx-container [fill=red]"
            )
            assert page.locator(unrendered).count() == 0, name
            assert not re.search(r"\$|\\[a-z(]|\*\*", page.evaluate(PROSE)), name
            images = page.locator("article img").evaluate_all(
                "all => all.map(i => [i.naturalWidth, i.alt])"
            )
            assert all(width and " " in alt for width, alt in images), name
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, name
            links.update(page.locator("a[href]").evaluate_all("all => all.map(a => a.href)"))
    assert not faults and formulas > 500
    for link in (urlsplit(link) for link in links if link.startswith(address)):
        target = (SITE / unquote(link.path[1:])).read_bytes()
        assert not link.fragment or f'id="{unquote(link.fragment)}"'.encode() in target, link


def test_search_finds_a_lesson(address):
    with browser_page() as page:
        page.goto(address + "search.html?q=Gumbel")
        assert page.wait_for_selector("ul.search a[href*='08_attention']")


def test_no_assignment_is_published(address):
    assert not [
        path for path in SITE.rglob("*") if path.suffix == ".ipynb" or "assignments" in path.parts
    ]
    assert not any(
        "### BEGIN SOLUTION" in p.read_text(encoding="utf-8") for p in SITE.glob("notebooks/*.html")
    )
