"""Build the site into build/site, and Colab's branch into build/colab. It needs npm."""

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
from website import colab, markup, pages, runtime, search, slides

ROOT = Path(__file__).parents[1]
STAGE, SITE, COLAB = ROOT / "build/stage", ROOT / "build/site", ROOT / "build/colab"
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
STATIC = STAGE / "docs/_static"


def stage(repository: str) -> None:
    """The staged tree mirrors the repository, so that a link works on GitHub and on the site."""
    shutil.copytree(ROOT / "docs", STAGE / "docs")
    for name in "CHANGELOG.md", "website/index.md", "website/get.md":
        shutil.copy(ROOT / name, STAGE)
    readme = (ROOT / "README.md").read_text("utf-8")
    if in_colab := colab.address(repository, LESSONS[0].name):
        readme = readme.replace(colab.FROM_THE_README, in_colab)
        colab.write_branch(COLAB, LESSONS, repository)
    else:
        readme = students_copy.without_colab(readme)
    (STAGE / "README.md").write_text(readme, encoding="utf-8")
    runtime.assemble(STATIC)
    first = markup.Assets(STATIC, "_static").explorer(explorers.scores_and_temperature())
    (STAGE / "explorer.html").write_text(first, encoding="utf-8")
    for folder in STAGE / "notebooks", STAGE / "downloads", SITE / "slides":
        folder.mkdir(parents=True)
    for lesson in LESSONS:
        print(lesson.name, flush=True)
        notebook = pages.run(lesson, STATIC)
        elsewhere = {"Open in Colab": colab.address(repository, lesson.name)}
        if slides.has_a_deck(notebook):
            elsewhere["Lecture slides"] = f"../slides/{lesson.stem}.html"
            deck = slides.deck(notebook, lesson.stem)
            (SITE / f"slides/{lesson.stem}.html").write_text(deck, encoding="utf-8")
        nbformat.write(
            pages.page(notebook, lesson.name, elsewhere), STAGE / "notebooks" / lesson.name
        )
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
    for folder in STAGE, SITE, COLAB:
        shutil.rmtree(folder, ignore_errors=True)
    stage(options.repository)
    status = sphinx("html", SITE, options.repository)
    search.write_sections(SITE)
    if options.check_links:
        status = status or sphinx("linkcheck", STAGE / ".cache/links", options.repository)
    return status


if __name__ == "__main__":
    sys.exit(main())
