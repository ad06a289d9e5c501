"""The text of each section of the built site, for js/search.js to index."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag

NOT_PROSE = ".headerlink, .on-this-page, .cell, .explorer, .exercise, .progress-list, div.math"
DEFINED = "strong:not(dd strong)"  # a term is bold where it is defined; so are the API's arguments


def write_sections(site: Path) -> None:
    pages = [*site.glob("notebooks/*.html"), *site.glob("docs/*.html"), site / "get.html"]
    sections = [section for page in sorted(pages) for section in _sections(page, site)]
    (site / "_static/sections.json").write_text(json.dumps(sections), encoding="utf-8")


def _sections(page: Path, site: Path) -> Iterator[dict[str, str]]:
    article = BeautifulSoup(page.read_bytes(), "html.parser").select("article")[0]
    for part in article.select(NOT_PROSE):
        part.decompose()
    for formula in article.select(".math"):
        source = formula.text[2:-2]
        formula.string = "…" if re.search(r"[\\{_^]", source) else source
    for row in article.select("tr"):
        row.append(". ")  # so that a snippet can be one row
    title = _text(*article.select("h1"))
    # The innermost come first, and are taken out of the sections around them.
    for section in reversed(article.select("section[id], dl.py:has(> dt[id])")):
        heading = section.extract().select("h1, h2, h3, h4, dt")[0].extract()
        # A fold may hold a prediction's answer, so it is searched but never shown.
        folded = _text(*(fold.extract() for fold in section.select("details")))
        yield {
            "address": f"{page.relative_to(site).as_posix()}#{section.get('id') or heading['id']}",
            "page": title,
            "heading": _text(*heading.select(".sig-name") or [heading]),
            "terms": " . ".join(map(_text, section.select(DEFINED))),
            "text": _text(section),
            "folded": folded,
        }


def _text(*tags: Tag) -> str:
    return " ".join(" ".join(tag.text for tag in tags).split())
