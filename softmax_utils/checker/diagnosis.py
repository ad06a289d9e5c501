"""Work out which known mistake a wrong answer behaves like."""

import numpy as np

from .exercise import Evidence, Exercise, Mistake
from .judge import Kind, Outcome, Tolerance, as_floats, fault_of_result, run
from .verdict import ROUGHLY, Call, tolerance_of

LIKENESS = 0.8  # of the inputs that either gets wrong, the share that both must get wrong alike


def diagnose(exercise: Exercise, calls: list[Call], failure: Call) -> dict[Mistake, bool]:
    """At most one mistake for each result that is wrong in `failure`, and whether it is certain.

    It is certain only if it does just what the answer does, on every input.
    """
    exactly = tolerance_of(exercise)
    tolerance = ROUGHLY if failure.is_far_off else exactly
    if failure.ordinary:  # how the answer copes with extremes is another matter, for later
        calls = [call for call in calls if call.ordinary]
    found: dict[Mistake, bool] = {}
    for part in range(len(failure.expected)) if isinstance(failure.expected, tuple) else [None]:
        if not fault_of_result(failure.outcome, failure.expected, tolerance, part):
            continue
        best, likest = (LIKENESS, 1.0), None
        for mistake, form in ((m, form) for m in exercise.mistakes for form in m.like):
            if _is_alike(run(form, failure.arguments), failure, tolerance, part):
                pairs = [(run(form, call.arguments), call) for call in calls]
                likeness = _likeness(pairs, tolerance, part), _likeness(pairs, exactly, part)
                if likeness > best:
                    best, likest = likeness, mistake
        if guess := likest or _by_sign(exercise, failure, part):
            found[guess] = found.get(guess) or best == (1, 1)
    return found


def _is_alike(known: Outcome, call: Call, tolerance: Tolerance, part: int | None) -> bool:
    if known.error or call.outcome.error:
        return type(known.error) is type(call.outcome.error)
    return fault_of_result(call.outcome, known.value, tolerance, part) is None


def _likeness(pairs: list[tuple[Outcome, Call]], tolerance: Tolerance, part: int | None) -> float:
    wrong = [
        (known, call)
        for known, call in pairs
        if any(fault_of_result(o, call.expected, tolerance, part) for o in (known, call.outcome))
    ]
    alike = [known for known, call in wrong if _is_alike(known, call, tolerance, part)]
    # Raising the same type of exception is too little to go on.
    return len(alike) / len(wrong) if any(known.error is None for known in alike) else 0


def _by_sign(exercise: Exercise, failure: Call, part: int | None) -> Mistake | None:
    expected = np.asarray(failure.expected if part is None else failure.expected[part])
    fault = fault_of_result(failure.outcome, failure.expected, tolerance_of(exercise), part)
    subtle = not (failure.ordinary and failure.is_far_off)
    if fault and fault.kind in (Kind.VALUE, Kind.NOT_FINITE):
        got = as_floats(failure.outcome.value if part is None else failure.outcome.value[part])
    elif subtle and isinstance(failure.outcome.error, ArithmeticError | ValueError):
        got = np.full(expected.shape, np.nan)  # the math module raises where NumPy gives NaN
    else:
        return None
    assert got is not None
    evidence = Evidence(got, expected, failure.arguments, subtle)
    with np.errstate(all="ignore"):
        return next((m for m in exercise.mistakes if m.sign and m.sign(evidence)), None)
