"""Check your answers to the lessons' exercises, and ask for help with them."""

import ast
import inspect
from collections import Counter

from .._lessons import lesson_modules
from .exercise import Exercise, Function
from .feedback import GREEN, Note, Result, explain
from .judge import cases_of, first_failure, is_untouched

__all__ = ["Result", "check", "hint", "progress", "solution"]

LESSONS: dict[int, list[Exercise]] = {n: m.EXERCISES for n, m in lesson_modules(__name__).items()}
EXERCISES = {exercise.name: exercise for lesson in LESSONS.values() for exercise in lesson}

_status: dict[str, str] = {}
_hints_given: Counter[str] = Counter()


def check(name: str, function: Function) -> Result:
    """Try your function on ordinary and awkward inputs, and say what is wrong with it.

    Examples:
        >>> check("predict", lambda X, W: (X @ W).argmax(axis=1)).passed
        True
    """
    exercise = _find(name)
    if not callable(function):
        raise TypeError(f'pass the function itself, without calling it: check("{name}", {name})')
    if is_untouched(exercise, function):
        _status.pop(name, None)
        return Result(f"{name}: not attempted yet. Edit the function, then run this cell again.")
    if failure := first_failure(exercise, function):
        _status[name] = "not right yet"
        return explain(exercise, failure)
    _status[name] = "passed"
    return Result(f"{name}: passed, on all {len(cases_of(exercise))} inputs.", "", GREEN, True)


def hint(name: str) -> Note:
    """Show the hints so far, and one more each time you ask."""
    hints = _find(name).hints
    _hints_given[name] += 1
    shown = enumerate(hints[: _hints_given[name]], start=1)
    return Note("\n".join(f"Hint {number} of {len(hints)}: {text}" for number, text in shown))


def solution(name: str) -> Note:
    """Show a solution, and why it works."""
    exercise = _find(name)
    definition = ast.parse(inspect.getsource(exercise.solution)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.returns = None  # without annotations, it can be pasted into any notebook
    for argument in definition.args.args:
        argument.annotation = None
    return Note(exercise.explanation, ast.unparse(definition))


def progress(lesson: int) -> Note:
    """Show how a lesson's exercises fared when they were last checked in this kernel."""
    if lesson not in LESSONS:
        raise ValueError(f"lesson must be a number from 1 to {len(LESSONS)}, but is {lesson!r}")
    states = {e.name: _status.get(e.name, "not attempted") for e in LESSONS[lesson]}
    passed = list(states.values()).count("passed")
    listing = "\n".join(f"{name:<26}{state}" for name, state in states.items())
    return Note(f"Lesson {lesson:02}: {passed} of {len(states)} passed.", listing)


def _find(name: str) -> Exercise:
    if name not in EXERCISES:
        raise ValueError(f"there is no exercise {name!r}; the names are {', '.join(EXERCISES)}")
    return EXERCISES[name]
