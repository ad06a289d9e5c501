"""Inside the kernel: run a notebook's cells so that only the answers decide the grade."""

import ast
import json
import re
import runpy
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython

from ...checker import rules
from ...checker.watch import PACKAGE
from . import hidden
from .hidden import InDoubt

DEFINITIONS = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom
# A student's `!pip install` would change the grader's machine, and with it later grades.
SHELL = re.compile(r"get_ipython\(\)\.(system|getoutput|run_line_magic\('(pip|uv|conda|mamba)')")

shell: Any = get_ipython()
names: dict[str, Any] = shell.user_ns if shell else {}
own: dict[str, Callable[..., Any]] = {}  # the last function that the student defined by each name
lacking: dict[str, str] = {}  # names that might exist on the student's machine, and why not here
further_down: set[str] = set()  # all that the student's cells would define
given: dict[str, Any] = {}


def start(references: str, sources: list[str]) -> None:
    """`sources` are the student's cells, in whatever order they will run."""
    hidden.own_references = runpy.run_path(references) if references else {}
    names["exit"] = names["quit"] = sys.exit  # IPython's own would end the kernel
    for source in sources:
        with suppress(SyntaxError):
            for statement in ast.parse(shell.transform_cell(source)).body:
                if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                    further_down.add(statement.name)
                else:
                    further_down.update(_names_bound(statement))


def work(source: str) -> None:
    """Run a student's cell statement by statement, so that a failed check hides no definition."""
    code = shell.transform_cell(source)
    try:
        statements = ast.parse(code).body
    except SyntaxError:
        for name in re.findall(r"^\s*def (\w+)", source, re.MULTILINE):
            lacking[name] = f"the cell that defines {name} has a syntax error"
        raise
    file, out_of_time = shell.compile.cache(code), False
    for statement in statements:
        is_shown = statement is statements[-1] and isinstance(statement, ast.Expr)
        if not isinstance(statement, DEFINITIONS) and (
            out_of_time or SHELL.search(ast.unparse(statement))
        ):
            continue
        tree = ast.Interactive([statement]) if is_shown else ast.Module([statement], [])
        try:
            exec(compile(tree, file, "single" if is_shown else "exec"), names)
        except BaseException as error:
            out_of_time |= isinstance(error, KeyboardInterrupt)
            if reason := _this_machines_fault(error):
                lacking.update(dict.fromkeys(_names_bound(statement), reason))
            shell.showtraceback()
        own.update({name: value for name, value in names.items() if _home(value) == "__main__"})


def test(
    source: str, seed: int, function: str = "", helpers: bool = True, watch: bool = False
) -> None:
    """Run a test on the student's own functions, even if an import has since taken their names.

    Where helpers are allowed, an import may be meant to stand in for a draft, so only the tested
    function comes back. With `watch`, the test also refuses borrowed code.
    """
    hidden.seed = seed
    taken = [name for name in own if _home(names.get(name)) in (PACKAGE, *rules.RIVALS)]
    if function in own and not callable(names.get(function)):  # as after `loss = loss(...)`
        taken.append(function)
    swapped = given | {name: own[name] for name in taken if name == function or not helpers}
    if watch and callable(answer := swapped.get(function, names.get(function))):
        swapped[function] = _watched(answer, helpers)
    before = {name: names[name] for name in swapped if name in names}
    names.update(swapped)
    try:
        if function in lacking and function not in names:
            raise NameError(name=function)
        # A student's own settings could turn a harmless underflow into an exception.
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            exec(compile(source, shell.compile.cache(source), "exec"), names)
    except Exception as error:
        cause = error.__cause__ or error
        if reason := _this_machines_fault(cause):
            raise InDoubt(reason) from error
        if isinstance(cause, NameError) and cause.name in further_down:
            raise InDoubt(f"{cause.name} is not defined by the time that it is needed") from error
        raise
    finally:
        names.update(before)
    if "grading" in names:  # students cannot know that the hidden tests need this name
        given.setdefault("grading", names["grading"])


def explain(source: str, others: str, **task: Any) -> None:
    """Display, as JSON, why the hidden test in `source` fails. The task's `others` may help."""
    from .examples import explained  # it needs the answer key

    def tests_in(code: str) -> list[hidden.PutOff]:
        hidden.put_off = []
        try:
            test(code, 0, **task)
            return hidden.put_off
        finally:
            hidden.put_off = None

    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        found = explained(tests_in(source), tests_in(others))
    shell.display_pub.publish({"text/plain": json.dumps(found)})


def _watched(answer: Callable[..., Any], helpers: bool) -> Callable[..., Any]:
    @wraps(answer)
    def call(*arguments: Any, **options: Any) -> Any:
        outcome = hidden.run_as_own_work(partial(answer, **options), arguments, helpers)
        if outcome.error:
            raise outcome.error
        return outcome.value

    return call


def _this_machines_fault(error: BaseException) -> str | None:
    if isinstance(error, ImportError):
        return f"the code needs {error.name or 'a module'}, which cannot be imported here"
    if isinstance(error, FileNotFoundError):
        return "the code needs a file that was not handed in"
    if isinstance(error, OSError):
        return "the code needs the network, or to write outside its folder"
    if isinstance(error, NameError):
        return lacking.get(str(error.name)) or lacking.get("*")
    return None


def _names_bound(statement: ast.stmt) -> list[str]:
    bound = []
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            bound.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.append(node.id)
        elif isinstance(node, ast.FunctionDef):
            bound.append(node.name)
    return bound


def _home(value: object) -> str:
    """The library that a function comes from."""
    return str(getattr(value, "__module__", "")).partition(".")[0] if callable(value) else ""
