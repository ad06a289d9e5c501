"""Build the documentation site into build/site. Needs npm, for MathJax."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

ROOT = Path(__file__).parents[1]
BUILD = ROOT / "build"


def copy_lesson(lesson: Path, target: Path) -> None:
    """myst-nb reads a figure's alt text and width from its cell, so put them there."""
    notebook = nbformat.read(lesson, as_version=4)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if details := output.get("metadata", {}).get("image/png"):
                cell.metadata["mystnb"] = {
                    "image": {"alt": details.alt, "width": f"{details.width}px"}
                }
    nbformat.write(notebook, target)


def fetch_mathjax(target: Path) -> None:
    npm = shutil.which("npm") or sys.exit("npm is not installed; the site takes MathJax from it")
    options = ["--prefix", str(BUILD), "--no-save", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run([npm, "install", "mathjax@3.2.2", *options], check=True)
    target.mkdir(parents=True)
    for file in "es5/tex-svg-full.js", "LICENSE":
        shutil.copy(BUILD / "node_modules/mathjax" / file, target)


def main() -> int:
    # The staged tree mirrors the repository, so that a link works on GitHub and on the site alike.
    stage, site = BUILD / "stage", BUILD / "site"
    for folder in stage, site:
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "docs", stage / "docs")
    shutil.copy(ROOT / "CHANGELOG.md", stage)
    (stage / "notebooks").mkdir()
    for lesson in ROOT.glob("notebooks/*.ipynb"):
        copy_lesson(lesson, stage / "notebooks" / lesson.name)
    contents = (stage / "docs/_contents.md").read_text(encoding="utf-8")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (stage / "index.md").write_text(f"{readme}\n{contents}", encoding="utf-8")
    fetch_mathjax(stage / "docs/_static/mathjax")
    options = [
        "--fail-on-warning",
        "--quiet",
        "-c",
        str(stage / "docs"),
        "-d",
        str(stage / ".cache"),
    ]
    return build_main([*options, str(stage), str(site)])


if __name__ == "__main__":
    sys.exit(main())
