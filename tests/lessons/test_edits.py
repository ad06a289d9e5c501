"""A learner may change any list in a lesson. It then works, or stops at that cell with a sentence.

Each edit is followed by the later cells that depend on it.
"""

import ast
import copy
import io
import re
import traceback
from contextlib import redirect_stdout

import numpy as np
import pytest

from tests import ROOT
from tests.helpers.lessons import Run, code_of, execute

LESSONS = sorted(ROOT.glob("notebooks/[0-9]*.ipynb"))[:10]  # lesson 11 has cases of its own
pytestmark = pytest.mark.slow


def shorter(match):
    return "epochs=1" if "=" in match[0] else "20"


def each(change, value):
    return [each(change, item) for item in value] if isinstance(value, list) else change(value)


def edits(value):
    """Other lengths, other words, and a fraction."""
    yield value + value[-1:]
    if len(value) > 2:
        yield value[:-1]
    if isinstance(value[0], list):
        yield [row + row[-1:] for row in value]
    elif value[0] == "float16":  # only NumPy's own names will do
        return
    elif isinstance(value[0], str):
        yield ["horse", *value[1:]]
        yield ["Sea-lion", *value[1:]]
    elif not isinstance(value[0], bool):
        yield [*value[:-1], 2.5]


def lists_in(node):
    """The outermost literal lists of data, outside functions."""
    if isinstance(node, ast.FunctionDef):
        return
    if isinstance(node, ast.List) and node.elts:
        try:
            yield node, ast.literal_eval(node)
            return
        except ValueError:
            pass
    for child in ast.iter_child_nodes(node):
        yield from lists_in(child)


def with_list(cell, node, value):
    lines = cell.encode().splitlines(keepends=True)
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    return f"{before.decode()}{value!r}{after.decode()}"


def names_in(cell, context):
    nodes = list(ast.walk(ast.parse(cell)))
    found = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)}
    if context is ast.Store:
        found |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    return found


def run(cell, names):
    with redirect_stdout(io.StringIO()):
        execute(cell, names)


def restore(names, saved):
    names.clear()
    small = {k: v for k, v in saved.items() if isinstance(v, np.ndarray) and v.size < 10**5}
    names.update(saved | copy.deepcopy(small))


def has_a_sentence(error):
    """Was it raised on purpose, by the lesson or the package?"""
    last = traceback.extract_tb(error.__traceback__)[-1]
    is_ours = last.filename.startswith("<cell") or "softmax_utils" in last.filename
    return is_ours and last.line.startswith(("raise", "assert")) and " " in str(error)


def fault_of(edited, later, names):
    try:
        run(edited, names)
    except Exception as error:
        return None if has_a_sentence(error) else repr(error)
    changed = names_in(edited, ast.Store)
    for cell, saved in later:
        if changed & names_in(cell, ast.Load):
            restore(names, saved | {name: names[name] for name in changed if name in names})
            try:
                run(cell, names)
            except Exception as error:
                return f"{error!r}, later, in {cell[:50]!r}"
            changed |= names_in(cell, ast.Store)
        else:
            changed -= names_in(cell, ast.Store)
    return None


def numbers_after(cell, names):
    try:
        run(cell, names)
    except Exception as error:
        return {"error": np.nan} if has_a_sentence(error) else {repr(error): np.inf}
    made = {name: names.get(name) for name in names_in(cell, ast.Store)}
    return {k: v for k, v in made.items() if isinstance(v, np.ndarray | float | int)}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem[:2])
@pytest.mark.filterwarnings("ignore")
def test_any_list_may_be_changed(lesson):
    cells = [cell for cell in code_of(lesson) if 'check("' not in cell]
    # Lessons train dozens of times, and an edit fares the same in a shorter run.
    cells = [
        re.sub(r"epochs=\d+|(?<=steps=)200|1500(?=\):|, 100)|(?<=range\()400", shorter, c)
        for c in cells
    ]
    cells = [
        c.replace("(data.train.X), data.train.y", "(data.train.X[:999]), data.train.y[:999]")
        for c in cells
    ]
    names, steps, faults, tried = {}, [], [], 0
    with np.errstate(), np.printoptions():
        for cell in cells:
            steps.append((cell, dict(names)))
            restore(names, steps[-1][1])
            run(cell, names)
        for i, (cell, saved) in enumerate(steps):
            for node, value in lists_in(ast.parse(cell)):
                for other in edits(value):
                    restore(names, saved)
                    tried += 1
                    if fault := fault_of(with_list(cell, node, other), steps[i + 1 :], names):
                        faults.append(f"{value} -> {other}: {fault}")
                if np.asarray(value).dtype.kind == "f":  # whole numbers must act as their floats do
                    results = []
                    for whole in each(round, value), each(lambda x: float(round(x)), value):
                        restore(names, saved | {"rng": np.random.default_rng(0)})
                        results.append(numbers_after(with_list(cell, node, whole), names))
                    ints, floats = results
                    if ints.keys() != floats.keys() or not all(
                        np.allclose(ints[k], floats[k], equal_nan=True) for k in ints
                    ):
                        faults.append(f"{value} as whole numbers")
    assert tried and not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "number, changes",
    [
        (1, [("[2, 2, 3, 4]", "[5, -1]"), ("[0.95, 0.05]", "[0.2, 0.8]")]),
        (3, [("[True] * 7", "[True] * 2"), ("[[0, -1, 1], [1,", "[[3, -1, 1], [0,")]),
        (4, [("[1, 2, 3]), 1e-6", "[9, 2, -3, 0]), 0.1"), ("[[0.3, -0.2", "[[30, 2")]),
        (5, [("[2, 1.5, -1]), 0", "[0, 3, 1, 7]), 2"), ("= 4, 5, 3", "= 6, 5, 2")]),
    ],
)
def test_a_learner_may_change_the_numbers(number, changes):
    assert not Run(number, *changes).to("progress(").cells
