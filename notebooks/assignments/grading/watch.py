"""Watch an answer as it runs. Judging the code that executes makes import spellings irrelevant."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

import softmax_utils

PACKAGE = Path(softmax_utils.__file__).resolve().parent
# Parts of the package that answer no task: the data, the gradient check and input checks.
FREE = ("datasets/", "gradients/check.py", "gradients/slopes.py", "_inputs.py")
HELPERS = (*FREE, "probabilities.py", "losses.py", "gradients/", "_core.py")
LIBRARIES = {"scipy", "sklearn"}


class Borrowed(Exception):
    """The answer ran code that it was meant to replace."""


@contextmanager
def own_work(helpers: bool) -> Iterator[None]:
    """Raise Borrowed if the block runs a forbidden part of the package, or a rival library."""
    allowed = HELPERS if helpers else FREE
    borrowed: list[str] = []

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        part = _package_part(frame.f_code.co_filename)
        library = str(frame.f_globals.get("__name__")).partition(".")[0]
        forbidden = not part.startswith(allowed) if part else library in LIBRARIES and not helpers
        # Only note it: the answer could catch an exception raised here.
        if forbidden and not borrowed and not _importing(frame):
            borrowed.append(f"{frame.f_code.co_name} from {PACKAGE.name if part else library}")

    with _tracing(on_call):
        yield
    if borrowed:
        raise Borrowed(f"The answer calls {borrowed[0]}, which this task does not allow.")


def lines_run(function: Callable[..., object], *arguments: object) -> int:
    """How many lines of Python a call executes. Unlike a timing, this ignores the machine."""
    lines = 0

    def on_event(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines
        lines += event == "line"
        return on_event

    with _tracing(on_event):
        function(*arguments)
    return lines


@contextmanager
def _tracing(tracer: Callable[[FrameType, str, Any], Any]) -> Iterator[None]:
    here, elsewhere = sys.gettrace(), threading.gettrace()
    threading.settrace(tracer)
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(here)
        threading.settrace(elsewhere)


@cache
def _package_part(filename: str) -> str | None:
    """A file's path within the package, if it lies there."""
    if filename.startswith("<"):
        return None
    path = Path(filename).resolve()
    if not path.is_relative_to(PACKAGE):
        return None
    return path.relative_to(PACKAGE).as_posix()


def _importing(frame: FrameType | None) -> bool:
    """An import runs a module's top level, but that is not yet a use of it."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None
