"""Patterns in a wrong answer that hold whatever the exercise. They serve when no mistake fits."""

import inspect
from collections.abc import Iterator

import numpy as np

from .exercise import Exercise, Function
from .judge import Kind, as_floats
from .source import outside_variables, unused_arguments
from .verdict import Call

# What NumPy's commonest complaints usually mean here.
COMPLAINTS = {
    "broadcast": "Two shapes do not line up. A value for each row must be a column, shape (N, 1): "
    "use keepdims=True or [:, None]. And * works entry by entry, whereas @ is the matrix product.",
    "core dimension": "In A @ B, A needs as many columns as B has rows. Write down each shape, and "
    "look for a missing or extra transpose.",
    "out of bounds": "An index runs past its axis. Check which axis holds the examples and which "
    "the classes, and take each size from a shape, not from the labels that happen to occur.",
    "truth value": "`if`, `and`, max and min need one value, not an array. For each entry use "
    "np.where, np.maximum or np.minimum.",
    "dimensional arrays can be converted": "The math module takes single numbers; use NumPy's.",
    "length-1 arrays": "The math module takes single numbers; use NumPy's.",
}


def clues(exercise: Exercise, answer: Function, calls: list[Call], failure: Call) -> Iterator[str]:
    assert failure.fault
    kind, part = failure.fault
    if kind in (Kind.ENDLESS, Kind.NOTHING, Kind.CHANGED):
        return
    for name in outside_variables(answer):
        yield f"Your function uses `{name}` from elsewhere in the notebook, not from its arguments."
    if kind is Kind.SHAPE:
        yield from _shape(*_pair(failure, part))
    for name in unused_arguments(answer):
        yield f"Your function never uses `{name}`."
    if kind is Kind.RAISED:
        yield from (tip for words, tip in COMPLAINTS.items() if words in str(failure.outcome.error))
    elif kind is Kind.VALUE and np.allclose(*_pair(failure, part), rtol=0.01, atol=0.005):
        yield "It is only slightly off. Look for an added epsilon, a clip, rounding or float32."
    elif kind is Kind.VALUE and failure.ordinary:
        comparable = [t for t in calls if t.ordinary and t.fault in (None, failure.fault)]
        yield from _relation(exercise, comparable, part)
    if not failure.ordinary:
        yield "It copes with ordinary inputs. What is special here: a size, a tie or a zero?"


def _pair(call: Call, part: int | None) -> tuple[np.ndarray, np.ndarray]:
    got, expected = call.outcome.value, call.expected
    got = as_floats(got if part is None else got[part])
    assert got is not None
    return got, np.asarray(expected if part is None else expected[part])


def _shape(got: np.ndarray, expected: np.ndarray) -> Iterator[str]:
    if got.ndim > expected.ndim > 0 and got.size == expected.size:
        yield "It has a spare axis of length 1. Look for a keepdims=True or a [:, None] too many."
    elif got.ndim > expected.ndim:
        yield "It has an axis too many: a sum, mean or maximum is missing, or a broadcast made one."
    elif got.ndim < expected.ndim:
        yield "An axis is lost: by squeeze or ravel, or by a sum, mean or maximum with no `axis=`."
    elif got.shape == expected.shape[::-1]:
        yield "Its rows and columns are swapped."
    elif got.ndim == 1 and got.size < expected.size:
        yield "It is too short. Are absent classes left out, as by np.bincount with no minlength?"


def _relation(exercise: Exercise, calls: list[Call], part: int | None) -> Iterator[str]:
    """Is it always off by the same sign, factor or amount?"""
    pairs = [_pair(call, part) for call in calls]

    def always(factors: list[float], offset: float = 0) -> bool:
        scaled = zip(factors, pairs, strict=True)
        return all(np.allclose(got, c * expected + offset) for c, (got, expected) in scaled)

    got, expected = (np.concatenate([pair[i].ravel() for pair in pairs]) for i in (0, 1))
    at = np.argmax(np.where(np.isfinite(expected), abs(expected), 0))
    factor, offset = got[at] / expected[at], got[at] - expected[at]
    if always([-1] * len(pairs)):
        yield "It always has the right size, but the wrong sign."
    elif factor and always([factor] * len(pairs)):
        yield f"It is always {factor:.4g} times the right value."
    elif always([1] * len(pairs), offset):
        yield f"It is always {abs(offset):.4g} too {'large' if offset > 0 else 'small'}."
    for position, name in enumerate(inspect.signature(exercise.solution).parameters):
        for axis in range(min(getattr(call.arguments[position], "ndim", 0) for call in calls)):
            sizes = [call.arguments[position].shape[axis] for call in calls]
            if always(sizes):
                yield f"It is always {name}.shape[{axis}] times too large: a sum for a mean?"
            elif always([1 / size for size in sizes]):
                yield f"It is always {name}.shape[{axis}] times too small: a mean for a sum?"
