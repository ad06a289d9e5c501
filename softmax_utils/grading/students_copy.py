"""The course as students get it: all that the lessons and handouts need, and no answer key."""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

from .._files import NOTEBOOKS, PACKAGE, PROJECT

NAME = "softmax-tutorial"
TO_INSTALL = "pyproject.toml", "environment.yml", "LICENSE", "scripts/wheel_hook.py"
SECTIONS = "Open the course", "Lessons", "Licence and credits"  # of the README


def without_colab(readme: str) -> str:
    """That paragraph's link works only on GitHub."""
    return "\n\n".join(text for text in readme.split("\n\n") if "[Open in Colab]" not in text)


def as_zip() -> bytes:
    left_out = PACKAGE / "grading/answer_key", PACKAGE / "project"
    files = {
        path.relative_to(PACKAGE.parent).as_posix(): path
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and path.suffix != ".pyc" and not any(map(path.is_relative_to, left_out))
    }
    files |= {f"notebooks/{path.name}": path for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
    files |= {name: PROJECT / name for name in TO_INSTALL}
    opening, *sections = re.split(
        r"(?m)^(?=## )", without_colab((PROJECT / "README.md").read_text("utf-8"))
    )
    kept = [text for text in sections if text.removeprefix("## ").startswith(SECTIONS)]
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in files.items():
            archive.write(path, f"{NAME}/{name}")
        archive.writestr(f"{NAME}/README.md", opening + "".join(kept))
    return content.getvalue()
