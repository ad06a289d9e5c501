"""Grade a class of 150, beside version 0.1.0's serial route on the same notebooks."""

import os
import shutil
import tempfile
from pathlib import Path
from time import perf_counter

from made_up_class import (
    NAME,
    Canvas,
    as_csv,
    filled_in,
    grades,
    hand_in,
    nbgrader,
    softmax_grade,
    zipped,
)
from measure import header, row
from test_released import from_the_release

PEOPLE = [(number, "Student", f"No{number}") for number in range(1, 151)]
UNSHIFTED = "def softmax(F): return np.exp(F) / np.exp(F).sum(axis=1, keepdims=True)"
ANSWERS: list[dict[str, str | None]] = [{}, {"focal_loss": None}, {"softmax": UNSHIFTED}]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = from_the_release(Path(scratch), "notebooks", "softmax_utils")
        theirs, old = root / "notebooks/assignments", os.environ | {"PYTHONPATH": str(root)}
        (theirs / "seed.txt").write_text("the same for both")
        nbgrader(theirs, "generate_assignment", NAME, env=old)
        ours, files = shutil.copytree(theirs, root / "ours"), {}
        for person in PEOPLE:
            notebook = filled_in(theirs, **ANSWERS[person[0] % len(ANSWERS)])
            hand_in(theirs, Canvas.student(person), notebook)
            files[Canvas.file(person, "work.ipynb")] = notebook
        (root / "sheet.csv").write_text(as_csv(Canvas.sheet(PEOPLE)))
        arguments = NAME, zipped(root / "work.zip", files), "--sheet", root / "sheet.csv"

        times = [perf_counter()]
        for step in ["autograde", NAME], ["generate_feedback", NAME], ["export"]:
            nbgrader(theirs, *step, env=old)
        for _ in "first", "again":
            times.append(perf_counter())
            softmax_grade(ours, "run", *arguments)
        times.append(perf_counter())
        scores = [{s: r["score"] for s, r in grades(course).items()} for course in (theirs, ours)]
        assert scores[0] == scores[1], "the two routes give different grades"
    peer, first, again = (end - start for start, end in zip(times, times[1:], strict=False))
    header("150 submissions", "Seconds", "Ratio")
    row(["nbgrader: `autograde`, `generate_feedback`, `export`", f"{peer:.0f}", "1.0"])
    row(["`softmax-grade run`", f"{first:.0f}", f"{peer / first:.1f}"])
    row(["The same again, with nothing changed", f"{again:.0f}", f"{peer / again:.0f}"])
