"""Check your answers to the lessons' exercises, and ask for help with them."""

import inspect
from collections import Counter
from dataclasses import replace

from .checker import record
from .checker.exercise import Exercise, Function
from .checker.explanation import explain
from .checker.notes import Note, Result
from .checker.source import is_untouched
from .checker.verdict import examine
from .lessons import modules

__all__ = ["Result", "check", "hint", "progress", "solution"]

LESSONS = {
    int(folder[-2:]): [value for value in vars(module).values() if isinstance(value, Exercise)]
    for folder, module in modules("exercises").items()
}
EXERCISES = {exercise.name: exercise for lesson in LESSONS.values() for exercise in lesson}

_hints_given: Counter[str] = Counter()


def check(name: str, function: Function) -> Result:
    """Try your function on ordinary and awkward inputs, and say what is wrong with it.

    In a notebook, the hints and the solution unfold under the verdict.

    Args:
        name: The exercise's name, as :func:`progress` lists it. Any other raises ValueError.
        function: Your answer: the function itself, not the result of calling it.

    Returns:
        A :class:`Result`, which is true if the answer passed. :func:`progress` remembers it,
        unless the function has not been attempted.

    Examples:
        >>> check("predict", lambda X, W: (X @ W).argmax(axis=1)).passed
        True
    """
    exercise = _find(name)
    if not callable(function):
        raise TypeError(f'pass the function itself, without calling it: check("{name}", {name})')
    if is_untouched(exercise, function):
        # The record stands, or running a fresh copy of a lesson would wipe it.
        result = Result(f"{name}: not attempted yet. Edit the function, then run the check again.")
    else:
        earlier = record.read(name)
        record.write(name, record.FAILED)  # in case the answer takes the kernel down with it
        try:
            result = explain(exercise, function, examine(exercise, function))
        except KeyboardInterrupt:  # there is no verdict, so a pass stands
            record.write(name, record.PASSED if earlier == record.PASSED else record.FAILED)
            raise
        if trouble := record.write(name, record.PASSED if result else record.FAILED):
            result = replace(result, prose=f"{result.prose}\n{trouble}")
    return replace(result, folded=folded_help(name))


def hint(name: str) -> Note:
    """Show the hints so far for the exercise of this name, and one more each time you ask.

    Returns:
        A :class:`Note` with those hints as its ``prose``. A new kernel starts again from the first.
    """
    hints = _find(name).hints
    _hints_given[name] += 1
    shown = enumerate(hints[: _hints_given[name]], start=1)
    return Note("\n".join(f"Hint {number} of {len(hints)}: {text}" for number, text in shown))


def solution(name: str) -> Note:
    """Show a solution to the exercise of this name, and why it works.

    Returns:
        A :class:`Note` with the explanation as its ``prose``, and the code as its ``listing``.
    """
    exercise = _find(name)
    return Note(exercise.explanation, inspect.getsource(exercise.solution).rstrip())


def progress(lesson: int | None = None) -> Note:
    """Show how the exercises fared when last checked, and which to do next.

    Args:
        lesson: A lesson's number. Without it, you see the whole course.

    Returns:
        A :class:`Note` with the count of passes and what to do next as its ``prose``. Its
        ``listing`` has a line for each exercise: the lesson, the name and how it fared.
    """
    if lesson is not None and lesson not in LESSONS:
        raise ValueError(f"lesson must be a number from 1 to {len(LESSONS)}, but is {lesson!r}")
    numbers = list(LESSONS) if lesson is None else [lesson]
    states = {(n, e.name): record.read(e.name) for n in numbers for e in LESSONS[n]}
    to_do = [place for place, state in states.items() if state != record.PASSED]
    title = "The course" if lesson is None else f"Lesson {lesson:02}"
    prose = f"{title}: {len(states) - len(to_do)} of {len(states)} passed."
    if to_do:
        prose += " Next: {1}, in lesson {0:02}.".format(*to_do[0])
    elif lesson is not None and lesson + 1 in LESSONS:
        prose += f" Next: lesson {lesson + 1:02}."
    rows = (f"{n:02}  {name:<26}{state}" for (n, name), state in states.items())
    return Note(prose, "\n".join(rows))


def folded_help(name: str) -> list[tuple[str, Note]]:
    hints = enumerate(_find(name).hints, start=1)
    return [*((f"Hint {n}", Note(text)) for n, text in hints), ("Solution", solution(name))]


def _find(name: str) -> Exercise:
    if name not in EXERCISES:
        raise ValueError(f"there is no exercise {name!r}; the names are {', '.join(EXERCISES)}")
    return EXERCISES[name]
