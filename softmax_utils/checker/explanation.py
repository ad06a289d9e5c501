"""Put a verdict into words for a learner."""

import inspect
from typing import Any

import numpy as np

from .clues import clues
from .diagnosis import diagnose
from .exercise import Exercise, Function, Mistake
from .judge import Kind, as_floats
from .notes import GREEN, ORANGE, Result
from .source import last_own_line
from .verdict import SECONDS, Call, Verdict


def explain(exercise: Exercise, answer: Function, verdict: Verdict) -> Result:
    names = list(inspect.signature(exercise.solution).parameters)
    listing = []
    if failure := verdict.failure:
        lines = [f"not right yet. {symptom(failure, names)}"]
        if failure.outcome.error and (line := last_own_line(failure.outcome.error)):
            lines.append(f"It stopped at {line}")
        found = diagnose(exercise, verdict.calls, failure)
        lines += causes(found, exercise, answer, verdict.calls, failure)
        listing.append(f"The smallest input that shows it:\n{table(failure, names)}")
    elif verdict.broken:
        rule, breach = verdict.broken
        lines = [
            f'not right yet. The results are right, but the task says "{rule.words}", and {breach}.'
        ]
    else:
        lines = [f"passed, on all {len(verdict.calls)} inputs."]
    if printed := (failure or verdict.calls[0]).outcome.printed:
        which = "that input" if failure else "the smallest input"
        listing.append(f"What your function printed for {which}:\n{printed}")
    prose = f"{exercise.name}: " + "\n".join(lines)
    return Result(prose, "\n\n".join(listing), GREEN if verdict.passed else ORANGE, verdict.passed)


def causes(
    found: dict[Mistake, bool],
    exercise: Exercise,
    answer: Function,
    calls: list[Call],
    failure: Call,
) -> list[str]:
    """What the diagnosis `found` or, if that is nothing, a clue."""
    lines: list[str] = []
    for mistake, is_sure in found.items():
        lesson, section = mistake.section.split(" ", 1)
        opening = "It also behaves like another." if lines else "This behaves like a known mistake."
        if not is_sure:
            opening = "Here is a guess at the cause, which may not fit your code."
        lines += [f"{opening} {mistake.says}", f'See lesson {lesson}, "{section}".']
    if not lines:
        with np.errstate(all="ignore"):
            if clue := next(clues(exercise, answer, calls, failure), None):
                lines.append(f"A clue: {clue}")
    return lines


def symptom(failure: Call, names: list[str]) -> str:
    assert failure.fault
    (kind, part), outcome = failure.fault, failure.outcome
    match kind:
        case Kind.ENDLESS:
            return f"Your function was stopped after {SECONDS} seconds. Does a loop never end?"
        case Kind.RAISED if isinstance(outcome.error, NotImplementedError):
            return "Your function still reaches `raise NotImplementedError`. Remove that line."
        case Kind.RAISED:
            return (
                f"Your function raised {type(outcome.error).__name__}: {str(outcome.error)[:300]}"
            )
        case Kind.NOTHING:
            return "Your function returned None. Is a return statement missing?"
        case Kind.COUNT:
            return f"Your function should return {len(failure.expected)} values."
        case Kind.CHANGED:
            return (
                f"Your function changed its input {names[part or 0]} in place. `a -= b` and "
                "`a[i] = b` write into the caller's array; use `a = a - b`, or a copy."
            )
    subject, got, expected = "The result", outcome.value, failure.expected
    if part is not None:
        subject, got, expected = f"Result {part + 1} of {len(expected)}", got[part], expected[part]
    numbers = as_floats(got)
    if numbers is None:
        return f"{subject} should be numbers, but is a {type(got).__name__}."
    if kind is Kind.SHAPE:
        return f"{subject} has shape {numbers.shape}, but should have shape {np.shape(expected)}."
    if kind is Kind.NOT_FINITE:
        return f"{subject} holds {'NaN' if np.isnan(numbers).any() else 'inf'}."
    if np.asarray(got).dtype.kind in "iu" and np.any(np.mod(expected, 1)):
        return (
            f"{subject} holds integers, but should have fractions. An array of integers, such as "
            "zeros_like makes from counts, drops the fraction of whatever is put in it."
        )
    return f"{subject} has the wrong value."


def table(failure: Call, names: list[str], digits: int = 6) -> str:
    rows = [*zip(names, failure.arguments, strict=True), ("expected", failure.expected)]
    if failure.outcome.error is None:
        rows.append(("yours", failure.outcome.value))
    digits = digits if failure.is_far_off else 12
    return "\n".join(f"{name:>12}  {_shown(value, digits)}" for name, value in rows)


def _shown(value: Any, digits: int) -> str:
    # The same on every NumPy, whatever the notebook's own print options are.
    with np.printoptions(precision=digits, threshold=60, suppress=False, formatter={}):
        text = "\nand\n".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return "\n".join(text[:1000].splitlines()[:20]).replace("\n", "\n" + " " * 14)
