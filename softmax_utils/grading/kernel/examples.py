"""Explain a failed test as the lessons' checker would: by a small input, and a known mistake.

The test runs again on public draws, so the example gives none of the hidden inputs away.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...checker import explanation, judge
from ...checker.diagnosis import diagnose
from ...checker.exercise import Exercise
from ...checker.judge import Kind
from ...checker.verdict import Call
from ..answer_key.mistakes import MISTAKES
from .draws import Inputs
from .hidden import Comparison, PutOff, Trial

ROUNDS = 3  # of the test, since a small input can hide a fault by chance
SMALL = 250  # numbers, in all the arguments together


@dataclass
class Rehearsal(Trial):
    """Notes what a test would compare, and judges nothing."""

    comparisons: list[Comparison] = field(default_factory=list)

    def _judge(self, case: str, comparison: Comparison) -> None:
        self.comparisons.append(comparison)

    def _skip(self, *arguments: Any, **options: Any) -> None:
        """These checks have no wrong value to show."""

    keeps_arguments = derived = vectorized = accuracy = require = _skip


def explained(tests: list[PutOff], others: list[PutOff]) -> dict[str, Any]:
    """The prose, the listing and the mistakes that are certain; empty if no small input fails.

    `others` are the task's other tests. What the answer gets right there rules mistakes out.
    """
    tried = [pair for test in tests for pair in _tried(*test)]
    if not (failed := [pair for pair in tried if pair[1].fault]):
        return {}
    (comparison, failure), trial = failed[0], tests[0][1]
    elsewhere = [
        call for test in others for c, call in _tried(*test) if c.part in (None, comparison.part)
    ]
    calls = [call for _, call in tried] + [call for call in elsewhere if not call.fault]
    exercise = Exercise(
        solution=trial.reference,
        explanation="",
        hints=[],
        ordinary=lambda _: [],
        awkward=lambda _: [],
        mistakes=MISTAKES.get(trial.name, []),
        floor=comparison.tolerance.absolute,
    )
    names = list(inspect.signature(trial.reference).parameters)
    found = diagnose(exercise, calls, failure)
    # One NaN looks like another, so it proves little about an answer that is wrong elsewhere too.
    if _is(failure, Kind.NOT_FINITE) and any(
        _is(c, Kind.VALUE) and c.is_far_off for c in elsewhere
    ):
        found = dict.fromkeys(found, False)
    causes = explanation.causes(found, exercise, trial.answer, calls, failure)
    return {
        "prose": " ".join([explanation.symptom(failure, names), *causes]),
        "listing": explanation.table(_only_the_faulty_result(failure), names, digits=8),
        "mistakes": [mistake.says for mistake, is_sure in found.items() if is_sure],
    }


def _is(call: Call, kind: Kind) -> bool:
    return call.fault is not None and call.fault.kind is kind


def _tried(test: Callable[[Trial], None], trial: Trial) -> list[tuple[Comparison, Call]]:
    """The test's small inputs, the smallest first."""
    draw = Inputs(np.random.default_rng(0), decimals=2)
    rehearsal = Rehearsal(trial.name, trial.answer, trial.helpers, draw, trial.reference)
    for _ in range(ROUNDS):
        test(rehearsal)
    small = sorted((c for c in rehearsal.comparisons if _size(c) <= SMALL), key=_size)
    return [(comparison, _call(trial, comparison)) for comparison in small]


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
