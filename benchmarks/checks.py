"""How long `check` takes, beside running the solution alone on the same inputs."""

import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np

import softmax_utils as su
from benchmarks.measure import header, row, seconds
from softmax_utils.checker.verdict import cases_of
from softmax_utils.exercises import EXERCISES, check, solution
from softmax_utils.launcher.folder import copy_lessons


def measure(name: str) -> None:
    namespace = {"np": np, "su": su}
    exec(solution(name).listing, namespace)
    answer, cases = eval(name, namespace), cases_of(EXERCISES[name])
    with np.errstate(all="ignore"):
        right, wrong, alone = seconds(
            lambda: check(name, answer),
            lambda: check(name, lambda *case: 0.5),
            lambda: [answer(*case) for case, _ in cases],
        )
    row([name, len(cases), f"{1000 * right:.0f}", f"{right / alone:.0f}x", f"{1000 * wrong:.0f}"])


def main() -> None:
    header("Exercise", "Inputs", "Right, ms", "Against the bare calls", "Wrong, ms")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        copy_lessons(Path(folder))  # so that saving the progress is timed too
        for name in EXERCISES:
            measure(name)
