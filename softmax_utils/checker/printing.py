"""Keep what an answer prints, so that it is shown once and cannot bury the verdict."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

LINES, CHARACTERS = 20, 2000


class Page(io.StringIO):
    """A text stream that forgets everything after the first screenful."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, CHARACTERS + 1 - self.tell())])
        return len(text)

    def text(self) -> str:
        written = self.getvalue()
        shown = "".join(written[:CHARACTERS].splitlines(keepends=True)[:LINES])
        return shown.rstrip() + ("" if shown == written else "\n[the rest is left out]")


@contextmanager
def kept_prints() -> Iterator[Page]:
    page = Page()
    with redirect_stdout(page), redirect_stderr(page), _displayed_as_text():
        yield page


@contextmanager
def _displayed_as_text() -> Iterator[None]:
    """In a notebook, `display` does not go through the standard output."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        yield
        return

    def publish(data: dict[str, Any], *_: object, **__: object) -> None:
        print(data.get("text/plain", ""))

    earlier, shell.display_pub.publish = shell.display_pub.publish, publish
    try:
        yield
    finally:
        shell.display_pub.publish = earlier
