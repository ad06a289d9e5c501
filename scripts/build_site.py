"""Build the site into build/site. It runs every lesson, and needs npm."""

import argparse
import os
import shutil
import sys
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from softmax_utils import explorers
from softmax_utils.grading import students_copy
from softmax_utils.launcher.folder import learners_copy
from website import markup, pages, runtime

ROOT = Path(__file__).parents[1]
STAGE, SITE = ROOT / "build/stage", ROOT / "build/site"
STATIC = STAGE / "docs/_static"


def stage() -> None:
    """The staged tree mirrors the repository, so that a link works on GitHub and on the site."""
    shutil.copytree(ROOT / "docs", STAGE / "docs")
    for name in "README.md", "CHANGELOG.md", "website/index.md", "website/get.md":
        shutil.copy(ROOT / name, STAGE)
    runtime.assemble(STATIC)
    first = markup.Assets(STATIC, "_static").explorer(explorers.scores_and_temperature())
    (STAGE / "explorer.html").write_text(first, encoding="utf-8")
    for folder in "notebooks", "downloads":
        (STAGE / folder).mkdir()
    for lesson in sorted(ROOT.glob("notebooks/*.ipynb")):
        print(lesson.name, flush=True)
        page = pages.page(pages.run(lesson, STATIC), lesson.name)
        nbformat.write(page, STAGE / "notebooks" / lesson.name)
        (STAGE / "downloads" / lesson.name).write_bytes(learners_copy(lesson))
    (STAGE / f"downloads/{students_copy.NAME}.zip").write_bytes(students_copy.as_zip())


def sphinx(builder: str, target: Path, repository: str) -> int:
    options = [
        "--fail-on-warning",
        "--quiet",
        "--builder",
        builder,
        "-D",
        f"repository={repository}",
    ]
    places = ["-c", STAGE / "docs", "-d", STAGE / ".cache", STAGE, target]
    return build_main([*options, *map(str, places)])


def main() -> int:
    on_github = [os.environ.get(name, "") for name in ("GITHUB_SERVER_URL", "GITHUB_REPOSITORY")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--repository",
        metavar="URL",
        default="/".join(on_github) if all(on_github) else "",
        help="link to the repository at this address; GitHub Actions gives its own",
    )
    parser.add_argument("--check-links", action="store_true", help="also try each outside link")
    options = parser.parse_args()
    for folder in STAGE, SITE:
        shutil.rmtree(folder, ignore_errors=True)
    stage()
    status = sphinx("html", SITE, options.repository)
    if options.check_links:
        status = status or sphinx("linkcheck", STAGE / ".cache/links", options.repository)
    return status


if __name__ == "__main__":
    sys.exit(main())
