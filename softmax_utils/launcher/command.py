"""The softmax-tutorial command: copy the lessons to a folder, and open JupyterLab there."""

import argparse
import os
import sys
from pathlib import Path
from urllib.parse import quote

from .folder import copy_lessons, lesson_in_progress
from .save_hook import COMING_BACK, before_save


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="softmax-tutorial",
        description="Copy the lessons to a folder, overwriting nothing, and open JupyterLab.",
        epilog="Any other option, such as --port 8890 or --no-browser, goes to JupyterLab.",
    )
    parser.add_argument("folder", nargs="?", default="softmax-lessons", help="default: %(default)s")
    parser.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    arguments = _with_values_attached(sys.argv[1:] if arguments is None else arguments)
    options, for_jupyter = parser.parse_known_args(arguments)
    if extra := [word for word in for_jupyter if not word.startswith("-")]:
        parser.error(f"name one folder only, not also {extra[0]!r}; quote a name that has spaces")
    try:
        folder = Path(options.folder).expanduser().absolute()
    except RuntimeError:
        sys.exit(f"There is no home folder for {options.folder}. Name another folder.")
    try:
        news = copy_lessons(folder)
    except OSError as error:
        if not any(folder.glob("[0-9][0-9]_*.ipynb")):
            sys.exit(f"Cannot put the lessons in {folder}: {error.strerror}. Name another folder.")
        news = [f"Nothing can be added or saved there: {error.strerror}."]
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    print(f"The lessons are in {folder}", *news, sep="\n", flush=True)
    if not options.no_launch:
        lesson = lesson_in_progress(folder)
        print(f"Opening {lesson.name}. {COMING_BACK}", flush=True)
        _start_jupyterlab(lesson, for_jupyter)


def _with_values_attached(arguments: list[str]) -> list[str]:
    """Write `--port 8890` as `--port=8890`, or the 8890 would be taken for the folder."""
    attached: list[str] = []
    for word in arguments:
        if attached and not word.startswith("-") and _takes_a_value(attached[-1]):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _takes_a_value(word: str) -> bool:
    if not word.startswith("-") or "=" in word or "--no-launch".startswith(word):
        return False
    from jupyter_server.serverapp import flags
    from jupyterlab.labapp import LabApp

    return word.lstrip("-") not in {*flags, *LabApp.flags}


def _start_jupyterlab(lesson: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    os.chdir(lesson.parent)
    # The user's configuration may name other folders, in any of these places.
    folders = ["ServerApp.root_dir", "FileContentsManager.root_dir", "ServerApp.preferred_dir"]
    settings = dict.fromkeys([*folders, "FileContentsManager.preferred_dir"], str(lesson.parent))
    settings["LabApp.default_url"] = f"/lab/tree/{quote(lesson.name)}"
    server = LabApp.initialize_server([*(f"--{k}={v}" for k, v in settings.items()), *options])
    server.contents_manager.register_pre_save_hook(before_save)  # beside the user's own
    server.start()
