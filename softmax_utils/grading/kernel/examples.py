"""Explain a failed test as the lessons' checker would: by a small input, and a known mistake.

The test runs again on public draws, so the example gives none of the hidden inputs away.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ...checker import explanation, judge
from ...checker.diagnosis import diagnose
from ...checker.exercise import Case, Exercise
from ...checker.verdict import Call
from ..answer_key.mistakes import MISTAKES
from .draws import Inputs
from .hidden import Trial

ROUNDS = 3  # of the test, since a small input can hide a fault by chance
SMALL = 250  # numbers, in all the arguments together


class Comparison(NamedTuple):
    arguments: Case
    part: int | None
    tolerance: judge.Tolerance


@dataclass
class Rehearsal(Trial):
    """Notes what a test would compare, and judges nothing."""

    comparisons: list[Comparison] = field(default_factory=list)

    def compare(
        self,
        case: str,
        *arguments: Any,
        part: int | None = None,
        rtol: float = 1e-6,
        atol: float = 1e-9,
    ) -> None:
        self.comparisons.append(Comparison(arguments, part, judge.Tolerance(rtol, atol)))

    def _skip(self, *arguments: Any, **options: Any) -> None:
        """These checks have no wrong value to show."""

    keeps_arguments = derived = vectorized = accuracy = require = _skip


def explained(test: Callable[[Trial], None], trial: Trial) -> dict[str, Any]:
    """The prose, the listing and the mistakes that are certain; empty if no small input fails."""
    draw = Inputs(np.random.default_rng(0), decimals=2)
    rehearsal = Rehearsal(trial.name, trial.answer, trial.helpers, draw, trial.reference)
    for _ in range(ROUNDS):
        test(rehearsal)
    small = sorted((c for c in rehearsal.comparisons if _size(c) <= SMALL), key=_size)
    calls = [_call(trial, comparison) for comparison in small]
    if not (failed := [(c, call) for c, call in zip(small, calls, strict=True) if call.fault]):
        return {}
    comparison, failure = failed[0]
    exercise = Exercise(
        solution=trial.reference,
        explanation="",
        hints=[],
        ordinary=lambda _: [],
        awkward=lambda _: [],
        # A sign needs to know that ordinary inputs pass, which one test cannot tell.
        mistakes=[mistake for mistake in MISTAKES.get(trial.name, []) if mistake.like],
        floor=comparison.tolerance.absolute,
    )
    names = list(inspect.signature(trial.reference).parameters)
    found = diagnose(exercise, calls, failure)
    causes = explanation.causes(found, exercise, trial.answer, calls, failure)
    return {
        "prose": " ".join([explanation.symptom(failure, names), *causes]),
        "listing": explanation.table(_only_the_faulty_result(failure), names, digits=8),
        "mistakes": [mistake.says for mistake, is_sure in found.items() if is_sure],
    }


def _call(trial: Trial, comparison: Comparison) -> Call:
    arguments, part, tolerance = comparison
    wanted, outcome = trial.reference(*arguments), judge.run(trial.answer, arguments)
    fault = judge.fault_of_result(outcome, wanted, tolerance, part)
    if part is not None and (not fault or fault.part is not None):
        # The other results have tests of their own, so here they count as right.
        outcome = replace(outcome, value=(*wanted[:part], outcome.value[part], *wanted[part + 1 :]))
    return Call(arguments, True, wanted, outcome, fault)


def _only_the_faulty_result(call: Call) -> Call:
    if not call.fault or (part := call.fault.part) is None:
        return call
    outcome = replace(call.outcome, value=call.outcome.value[part])
    return replace(call, expected=call.expected[part], outcome=outcome)


def _size(comparison: Comparison) -> int:
    def count(value: Any) -> int:
        return sum(map(count, value)) if isinstance(value, list | tuple) else np.size(value)

    return count(comparison.arguments)
