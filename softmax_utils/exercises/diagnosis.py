"""Work out which known mistake a wrong answer behaves like."""

import numpy as np

from .exercise import Evidence, Exercise, Mistake
from .judge import Kind, Outcome, Tolerance, as_floats, fault_of_result, run
from .verdict import ROUGHLY, Trial, tolerance_of

LIKENESS = 0.8  # of the inputs that either gets wrong, the share that both must get wrong alike


def diagnose(exercise: Exercise, trials: list[Trial], failure: Trial) -> list[Mistake]:
    """At most one mistake for each result that is wrong in `failure`."""
    tolerance = ROUGHLY if failure.is_far_off else tolerance_of(exercise)
    if failure.ordinary:  # how the answer copes with extremes is another matter, for later
        trials = [trial for trial in trials if trial.ordinary]
    found: list[Mistake] = []
    for part in range(len(failure.expected)) if isinstance(failure.expected, tuple) else [None]:
        if fault_of_result(failure.outcome, failure.expected, tolerance, part):
            mistake = _by_likeness(exercise, trials, failure, tolerance, part)
            mistake = mistake or _by_sign(exercise, failure, part)
            if mistake and mistake not in found:
                found.append(mistake)
    return found


def _by_likeness(
    exercise: Exercise, trials: list[Trial], failure: Trial, tolerance: Tolerance, part: int | None
) -> Mistake | None:
    def is_wrong(outcome: Outcome, trial: Trial) -> bool:
        return fault_of_result(outcome, trial.expected, tolerance, part) is not None

    def is_alike(known: Outcome, trial: Trial) -> bool:
        if known.error or trial.outcome.error:
            return type(known.error) is type(trial.outcome.error)
        return fault_of_result(trial.outcome, known.value, tolerance, part) is None

    best, likest = LIKENESS, None
    for mistake in exercise.mistakes:
        for form in mistake.like:
            if not is_alike(run(form, failure.arguments), failure):
                continue
            pairs = [(run(form, trial.arguments), trial) for trial in trials]
            wrong = [
                (known, t) for known, t in pairs if is_wrong(known, t) or is_wrong(t.outcome, t)
            ]
            alike = [known for known, trial in wrong if is_alike(known, trial)]
            # Raising the same type of exception is too little to go on.
            if len(alike) / len(wrong) > best and any(known.error is None for known in alike):
                best, likest = len(alike) / len(wrong), mistake
    return likest


def _by_sign(exercise: Exercise, failure: Trial, part: int | None) -> Mistake | None:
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
