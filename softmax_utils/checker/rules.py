"""Limits that a task can put on how its answer works, in a lesson or in an assignment."""

from inspect import isfunction
from typing import Any

import numpy as np

import softmax_utils as su

from ..maths.gradient_check import GradientCheck
from .exercise import Case, Function, Rule
from .judge import Outcome, run
from .printing import Page
from .watch import borrowed_calls, line_counts, peak_bytes

# These answer no task: the data, the gradient check, and the stream that `run` gives to print.
FREE: list[Function] = [*filter(isfunction, vars(su.datasets).values()), Page.write]
FREE += [su.gradient_check, GradientCheck.__bool__, GradientCheck.__repr__]
HELPERS: list[Function] = [su.softmax, su.log_softmax, su.logsumexp, su.binary_cross_entropy]
HELPERS += [su.cross_entropy, su.hinge, su.softmax_loss, su.svm_loss]
TRAINING_LIBRARIES = ["sklearn", "torch", "jax", "tensorflow"]  # they derive and train
RIVALS = ["scipy", *TRAINING_LIBRARIES]
LOOP = 100  # runs of one line; so a task that forbids loops needs a case with more rows than this


def run_as_own_work(answer: Function, arguments: Case, helpers: bool) -> tuple[Outcome, str | None]:
    """What `run` gives, and the first function that the answer should not have called."""
    allowed, rivals = (FREE + HELPERS, TRAINING_LIBRARIES) if helpers else (FREE, RIVALS)
    borrowed: list[str] = []

    def watched(*copies: Any) -> Any:
        nonlocal borrowed
        with borrowed_calls(allowed, rivals) as borrowed:
            return answer(*copies)

    return run(watched, arguments), next(iter(borrowed), None)


def _borrows(answer: Function, case: Case) -> str | None:
    borrowed = run_as_own_work(answer, case, helpers=False)[1]
    return borrowed and f"it calls {borrowed}"


def _loops(answer: Function, case: Case) -> str | None:
    with line_counts() as counts:
        run(answer, case)
    if max(counts.values(), default=0) < LOOP:
        return None
    return (
        f"it repeats a line of Python for each row or column of a {np.shape(case[0])} array. "
        "Comprehensions, map and np.apply_along_axis are loops too"
    )


def _builds_a_square(answer: Function, case: Case) -> str | None:
    """Needs a case of 400 classes or more, where a K x K matrix dwarfs all else."""
    K = np.size(case[0])
    if K < 400 or peak_bytes(lambda: run(answer, case)) < 4 * K**2:  # half of K x K floats
        return None
    return f"for {K} classes it takes the memory of a {K} x {K} matrix"


NUMPY_ALONE = Rule(words="NumPy alone", breach=_borrows)
NO_LOOP = Rule(words="without a loop", breach=_loops)
NO_JACOBIAN = Rule(words="without building the Jacobian", breach=_builds_a_square)
