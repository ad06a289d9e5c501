"""Call an answer once, and find its fault. `check` and the graded tests word it differently."""

import copy
import warnings
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from .exercise import Case, Function
from .printing import kept_prints
from .watch import Deadline, OutOfTime, time_limit


class Kind(Enum):
    ENDLESS = auto()
    RAISED = auto()
    NOTHING = auto()  # it returned None
    COUNT = auto()  # not as many results as asked for
    NOT_NUMBERS = auto()
    SHAPE = auto()
    NOT_FINITE = auto()
    VALUE = auto()
    CHANGED = auto()  # an argument, in place


class Fault(NamedTuple):
    kind: Kind
    part: int | None = None  # which of several results, or which argument was changed


class Tolerance(NamedTuple):
    relative: float
    absolute: float


@dataclass(frozen=True)
class Outcome:
    """What one call did."""

    value: Any = None
    error: BaseException | None = None
    changed: int | None = None  # the position of an argument that was changed in place
    printed: str = ""


def run(answer: Function, arguments: Case, deadline: Deadline | None = None) -> Outcome:
    """Call `answer` on copies of the arguments, whatever the caller's settings for warnings."""
    copies, value, error = copy.deepcopy(arguments), None, None
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), kept_prints() as page:
        try:
            with time_limit(deadline):
                value = answer(*copies)
        except (Exception, SystemExit, OutOfTime) as raised:
            error = raised
    changed = (i for i, given in enumerate(arguments) if not _unchanged(given, copies[i]))
    return Outcome(value, error, next(changed, None), page.text())


def fault_of_call(outcome: Outcome) -> Fault | None:
    """Did the call come back with something?"""
    if outcome.error is not None:
        return Fault(Kind.ENDLESS if isinstance(outcome.error, OutOfTime) else Kind.RAISED)
    return Fault(Kind.NOTHING) if outcome.value is None else None


def fault_of_result(
    outcome: Outcome, expected: Any, tolerance: Tolerance, part: int | None = None
) -> Fault | None:
    """Is the result right? If `expected` is a tuple, `part` picks one of its entries to judge."""
    if fault := fault_of_call(outcome):
        return fault
    if not isinstance(expected, tuple):
        return _fault_of_numbers(outcome.value, expected, tolerance, None)
    value = outcome.value
    is_sequence = isinstance(value, tuple | list) or isinstance(value, np.ndarray) and value.ndim
    if not is_sequence or len(value) != len(expected):
        return Fault(Kind.COUNT)
    parts = range(len(expected)) if part is None else [part]
    faults = (_fault_of_numbers(value[i], expected[i], tolerance, i) for i in parts)
    return next(filter(None, faults), None)


def fault_of_arguments(outcome: Outcome) -> Fault | None:
    """Were the arguments left alone?"""
    return None if outcome.changed is None else Fault(Kind.CHANGED, outcome.changed)


def as_floats(value: Any) -> np.ndarray | None:
    """Real numbers in any container, or None for anything else."""
    try:
        array = np.asarray(value)
        with np.errstate(all="ignore"):
            return (
                array.astype(float) if value is not None and array.dtype.kind in "biufO" else None
            )
    except (TypeError, ValueError, ArithmeticError, RuntimeError):
        return None


def _fault_of_numbers(
    value: Any, expected: Any, tolerance: Tolerance, part: int | None
) -> Fault | None:
    got = as_floats(value)
    if got is None:
        return Fault(Kind.NOT_NUMBERS, part)
    if got.shape != np.shape(expected):
        return Fault(Kind.SHAPE, part)
    with np.errstate(all="ignore"):
        wrong = ~np.isclose(got, expected, *tolerance, equal_nan=True)
    if not wrong.any():
        return None
    return Fault(Kind.VALUE if np.isfinite(got[wrong]).all() else Kind.NOT_FINITE, part)


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    if isinstance(before, tuple | list):
        same_kinds = list(map(type, before)) == list(map(type, after))
        return same_kinds and all(map(_unchanged, before, after))
    return before is after or np.array_equal(before, after)
