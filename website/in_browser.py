"""What the site's worker calls, under Pyodide. Requests and replies are JSON."""

import gzip
import json
import linecache
import pickle
import time
import traceback
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import softmax_utils as su

GIVEN = {"__name__": "__main__", "np": np, "su": su}
FILE = "/answer.py"
DATA_SETS = "load_fashion_mnist", "gpt2", "animal_names", "penguins_csv"


def _no_data(*_: object, **__: object) -> None:
    raise OSError(
        "the site has none of the course's data sets. Make up a small array, or use JupyterLab."
    )


def reply(request: str) -> str:
    arguments = json.loads(request)
    is_frame = arguments.pop("task") == "frame"
    return json.dumps(frame(**arguments) if is_frame else check(**arguments))


@cache
def _explorer(file: str) -> Any:
    return pickle.loads(gzip.decompress(Path(file).read_bytes()))


def frame(file: str, width: str, asked: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """`asked` holds, for each control that was moved, its slider's "stop" or a typed "value"."""
    explorer, layouts = _explorer(file)
    controls = explorer.controls
    moved = {
        name: controls[name].stops[wish["stop"]] if "stop" in wish else wish["value"]
        for name, wish in asked.items()
    }
    explorer.set(**explorer.defaults | moved)
    return {
        "svg": explorer.frame(layouts[width]),
        "controls": {
            name: {"stop": controls[name].nearest_stop(value), "value": controls[name].text(value)}
            for name, value in explorer.settings.items()
        },
    }


def check(name: str, code: str) -> dict[str, Any]:
    """Run the editor's text as a cell would be, then check the function that it defines."""
    # These wait until they are needed, so that the first frame comes sooner.
    from softmax_utils import exercises
    from softmax_utils.checker import judge, notes, record, verdict, watch

    for loader in DATA_SETS:
        setattr(su.datasets, loader, _no_data)
    su.load_fashion_mnist = su.datasets.load_fashion_mnist
    linecache.cache[FILE] = len(code), None, code.splitlines(keepends=True), FILE
    names: dict[str, Any] = dict(GIVEN)
    deadline = watch.Deadline(time.monotonic() + verdict.SECONDS)
    ran = judge.run(lambda: exec(compile(code, FILE, "exec"), names), (), deadline)
    if ran.error or not callable(names.get(name)):
        record.write(name, record.FAILED)
        cause, listing = _why_not(name, ran.error)
        result = notes.Result(f"{name}: not right yet. {cause}", listing, notes.ORANGE)
    else:
        result = exercises.check(name, names[name])
    return {
        "printed": ran.printed,
        "prose": result.prose,
        "listing": result.listing,
        "colour": result.colour,
        "state": None if result.colour == notes.GREY else record.read(name),
    }


def _why_not(name: str, error: BaseException | None) -> tuple[str, str]:
    from softmax_utils.checker import source, verdict, watch

    if error is None:
        return f"The code should define a function called {name}.", ""
    if isinstance(error, watch.OutOfTime):
        return f"Your code was stopped after {verdict.SECONDS} seconds. Does a loop never end?", ""
    line = source.last_own_line(error)
    listing = "".join(traceback.format_exception_only(error))[:2000].rstrip()
    return f"Your code stopped at {line}" if line else "Python cannot read your code.", listing
