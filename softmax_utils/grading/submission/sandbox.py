"""Confine a kernel with bubblewrap: its own scratch folder, a read-only Python, and no network."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ..._files import NOTEBOOKS, PACKAGE, PROJECT
from ..problem import Problem

ACCEPTED = "no-sandbox.txt"  # in a course folder whose instructor has accepted the risk
SYSTEM = "/usr /bin /lib /lib64 /etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime"
INHERITED = "PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONUSERBASE"
RISK = (
    "Without a sandbox, students' code runs as you. It can read the seed and the solutions, change "
    "the gradebook or any other file of yours, and use the network."
)


def command(course: Path, *mounts: tuple[str, Path | str]) -> list[str]:
    """What goes before a command to confine it. Each mount is a bubblewrap option and a path."""
    python: set[Path | str] = {sys.prefix, sys.base_prefix, Path(sys.executable).resolve(), PACKAGE}
    # A clone is on the path only for the package, and has the solutions in its other files.
    python |= {p for p in map(os.path.abspath, sys.path) if not _holds(p, PROJECT, course)}
    python |= {p for p in sys.path if Path(p).name == "site-packages"}
    mounts += tuple(("--ro-bind-try", path) for path in [*SYSTEM.split(), *python])
    # These are covered, in case they lie inside something that is shown.
    mounts += ("--tmpfs", "/tmp"), ("--tmpfs", course), ("--tmpfs", NOTEBOOKS)
    words = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    words += ["--proc", "/proc", "--dev", "/dev", "--unsetenv", "JPY_PARENT_PID"]
    for option, path in sorted(mounts, key=lambda mount: len(Path(mount[1]).parts)):
        words += [option, *[str(path)] * (1 if option == "--tmpfs" else 2)]
    return [*words, "--remount-ro", str(course), "--remount-ro", str(NOTEBOOKS)]


def environment() -> dict[str, str]:
    """The rest of the instructor's may hold passwords and tokens."""
    own = {"HOME": "/tmp", "USER": "student", "PYTHONUSERBASE": str(Path.home() / ".local")}
    return own | {name: os.environ[name] for name in INHERITED if name in os.environ}


def is_available(course: Path) -> bool:
    """False if there is no sandbox, and the instructor has accepted that for this folder."""
    try:
        trial = subprocess.run(
            [*command(course), sys.executable, "-c", "import softmax_utils"],
            cwd=tempfile.gettempdir(),
            env=environment(),
            capture_output=True,
            text=True,
        )
        if trial.returncode == 0:
            return True
        reason = f"bubblewrap does not work here ({trial.stderr.strip()[-200:]})."
    except FileNotFoundError:
        reason = "bubblewrap is not installed. Linux has it as a package; macOS and Windows do not."
    if not (course / ACCEPTED).exists():
        raise Problem(f"{reason} {RISK} To accept that for this folder, pass --accept-no-sandbox.")
    return False


def _holds(folder: str, *paths: Path) -> bool:
    return any(path.is_relative_to(folder) for path in paths)
