"""Grade a class of 150, beside nbgrader's own commands, which take one student at a time."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import nbformat

from benchmarks.measure import header, row

NAME = "1_log_loss"
GRADE = [sys.executable, "-c", "from softmax_utils.grading.command import main; main()"]
NBGRADER = [sys.executable, "-m", "nbgrader"]


def timed(folder: Path, *commands: list[str]) -> float:
    start = perf_counter()
    for command in commands:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        timed(theirs := Path(scratch), [*GRADE, "new", "theirs"])
        theirs /= "theirs"
        for number in range(150):  # a third hand in a blank
            edition = "solution" if number % 3 else "release"
            notebook = nbformat.read(theirs / edition / NAME / f"{NAME}.ipynb", 4)
            for cell in notebook.cells:
                cell.source = re.sub(r" *### \w+ SOLUTION|\*\*Model answer.*", "", cell.source)
            (folder := theirs / "submitted" / str(number) / NAME).mkdir(parents=True)
            nbformat.write(notebook, folder / f"{NAME}.ipynb")
        ours = shutil.copytree(theirs, Path(scratch, "ours"))
        steps = ["autograde", NAME], ["generate_feedback", NAME], ["export"]
        peer = timed(theirs, *([*NBGRADER, *step] for step in steps))
        first, again = (timed(ours, [*GRADE, "run", NAME]) for _ in range(2))
        grades = [(course / "grades.csv").read_bytes() for course in (theirs, ours)]
        assert grades[0] == grades[1], "the two routes give different grades"
    header("150 submissions", "Seconds", "Ratio")
    row(["nbgrader: `autograde`, `generate_feedback`, `export`", f"{peer:.0f}", "1.0"])
    row(["`softmax-grade run`", f"{first:.0f}", f"{peer / first:.1f}"])
    row(["The same again, with nothing changed", f"{again:.0f}", f"{peer / again:.0f}"])
