"""Watch an answer as it runs. Judging the code that executes makes its spelling irrelevant."""

import dis
import inspect
import sys
import threading
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import Any

PACKAGE = __name__.partition(".")[0]
Tracer = Callable[[FrameType, str, Any], Any]
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # as in `while True: pass`


class OutOfTime(BaseException):
    """Stops an answer. It is no Exception, so that `except Exception` lets it pass."""


@dataclass
class Deadline:
    at: float  # a time.monotonic(); it moves on by the time that imports take


@contextmanager
def time_limit(deadline: Deadline | None) -> Iterator[None]:
    """Raise OutOfTime from the first line that runs after the deadline, but never in an import.

    Tracing needs no signal and no thread, so this works on Windows and in a browser.
    """
    if deadline is None:
        yield
        return
    running, import_began = True, 0.0

    class Stop(OutOfTime):
        def __del__(self) -> None:
            # Python drops a tracer that raises. If a bare `except` swallowed this, start again.
            if running:
                sys._getframe(1).f_trace = on_event
                sys.settrace(on_event)

    def on_import(frame: FrameType, event: str, argument: object) -> Tracer:
        nonlocal import_began
        if event == "return":
            deadline.at, import_began = deadline.at + time.monotonic() - import_began, 0.0
        return on_import

    def on_event(frame: FrameType, event: str, argument: object) -> Tracer | None:
        nonlocal import_began
        if event == "call":
            if import_began:  # a module that is stopped half-way can never be imported again
                return None
            if _is_importing(frame):
                import_began = time.monotonic()
                return on_import
            if sys.version_info < (3, 12):  # there a loop that jumps to itself starts no new line
                frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
        late = event in ("line", "opcode") and time.monotonic() > deadline.at
        if late and _library(frame) not in (PACKAGE, "contextlib"):  # let our own code tidy up
            raise Stop
        return on_event

    with _tracing(on_event):
        try:
            yield
        finally:
            running = False


@contextmanager
def borrowed_calls(
    allowed: Sequence[Callable[..., Any]], rivals: Sequence[str]
) -> Iterator[list[str]]:
    """List what the block calls from this package or its rivals, as "softmax from scipy".

    The `allowed` functions, and all that they call in turn, are left out.
    """
    calls: list[str] = []
    codes = {inspect.unwrap(function).__code__ for function in allowed}
    caller, watching = threading.get_ident(), True

    def is_allowed(frame: FrameType | None) -> bool:
        while frame and not is_users_code(frame):
            # An import runs a module's top level, but that is not yet a use of it.
            if frame.f_code in codes or _is_importing(frame):
                return True
            frame = frame.f_back
        return False

    def on_event(frame: FrameType, event: str, argument: Any) -> None:
        if not watching:  # in a thread that outlived the block
            return sys.setprofile(None)
        if event == "call":
            name, library = frame.f_code.co_name, _library(frame)
        elif event == "c_call":
            name, library = argument.__name__, str(argument.__module__).partition(".")[0]
        else:
            return None
        if calls or library not in rivals and library != PACKAGE or _module(frame) == __name__:
            return None
        # A helper may hand part of its work to another thread.
        if not is_allowed(frame) and not is_allowed(sys._current_frames()[caller]):
            calls.append(f"{name} from {library}")  # only noted: the answer could catch an error
        return None

    here, elsewhere = sys.getprofile(), threading.getprofile()
    threading.setprofile(on_event)
    sys.setprofile(on_event)
    try:
        yield calls
    finally:
        sys.setprofile(here)
        threading.setprofile(elsewhere)
        watching = False


@contextmanager
def line_counts() -> Iterator[Counter[tuple[str, int]]]:
    """Count how often each line runs. Unlike a timing, this finds a loop on any machine."""
    counts: Counter[tuple[str, int]] = Counter()

    def on_line(frame: FrameType, event: str, argument: object) -> Tracer:
        counts[frame.f_code.co_filename, frame.f_lineno] += event == "line"
        return on_line

    def on_call(frame: FrameType, event: str, argument: object) -> Tracer | None:
        # NumPy loops on an answer's behalf in apply_along_axis. Printing an array does not count.
        in_numpy = _library(frame) == "numpy" and "print" not in _module(frame)
        return on_line if in_numpy or is_users_code(frame) else None

    with _tracing(on_call):
        yield counts


@contextmanager
def names_used() -> Iterator[set[str]]:
    """The global names and attributes in each of the learner's functions that runs."""
    names: set[str] = set()

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        if is_users_code(frame):
            names.update(frame.f_code.co_names)

    with _tracing(on_call):
        yield names


def peak_bytes(call: Callable[[], object]) -> int:
    """The most memory that a call holds at once."""
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    before = tracemalloc.get_traced_memory()[0]
    try:
        call()
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()


def is_users_code(frame: FrameType) -> bool:
    """Is this code neither the course's nor an installed library's?"""
    library = _library(frame)
    installed = "-packages" in frame.f_code.co_filename
    return not installed and library != PACKAGE and library not in sys.stdlib_module_names


def _is_importing(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith("<frozen importlib")


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _library(frame: FrameType) -> str:
    return _module(frame).partition(".")[0]


@contextmanager
def _tracing(tracer: Tracer) -> Iterator[None]:
    earlier = sys.gettrace()
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(earlier)
