"""What an answer's code shows without being run."""

import ast
import dis
import inspect
import linecache
import textwrap
import traceback
from numbers import Number

import numpy as np

from .exercise import Exercise, Function
from .watch import is_users_code


def is_untouched(exercise: Exercise, answer: Function) -> bool:
    """Is the body still a placeholder, or the bug that the exercise began with?"""
    if inspect.isfunction(answer) and _steps(answer) == _steps(_stub):  # it may have no source
        return True
    body = _body(answer)
    is_stub = body in ([], ["pass"], ["raiseNotImplementedError()"])
    return is_stub or bool(body and body == _body(exercise.starter))


def last_own_line(error: BaseException) -> str | None:
    """The last of the learner's own lines that ran before an error, with its number in the cell."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_users_code(frame):
            text = linecache.getline(frame.f_code.co_filename, number or 0).strip()
            return f"line {number}, in {frame.f_code.co_name}: {text}".removesuffix(": ")
    return None


def unused_arguments(answer: Function) -> list[str]:
    if not inspect.isfunction(answer):
        return []
    code = answer.__code__
    loads = [step.argval for step in dis.get_instructions(code) if "LOAD_FAST" in step.opname]
    # Newer Pythons load two variables in one step.
    used = {name for load in loads for name in (load if isinstance(load, tuple) else [load])}
    names = code.co_varnames[: code.co_argcount]
    return [name for name in names if name not in used and name not in code.co_cellvars]


def outside_variables(answer: Function) -> list[str]:
    """Arrays and numbers that an answer reads from the notebook."""
    if not inspect.isfunction(answer):
        return []
    names = [step.argval for step in dis.get_instructions(answer) if step.opname == "LOAD_GLOBAL"]
    return [name for name in names if isinstance(answer.__globals__.get(name), Number | np.ndarray)]


def _stub() -> None:
    raise NotImplementedError


def _steps(function: Function) -> tuple[bytes, tuple[str, ...]]:
    return function.__code__.co_code, function.__code__.co_names


def _body(function: Function | None) -> list[str] | None:
    """Each statement but the docstring and `...`, or None if there is no `def` to read."""
    try:
        source = textwrap.dedent(inspect.getsource(function)) if function else "None"
        definition = ast.parse(source).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    if not isinstance(definition, ast.FunctionDef):
        return None
    return [
        "".join(str(ast.get_source_segment(source, line)).split())
        for line in definition.body
        if not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
    ]
