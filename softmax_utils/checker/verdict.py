"""Try an answer on all of an exercise's inputs, and choose the failure to show."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from .exercise import Case, Exercise, Function, Rule
from .judge import Fault, Kind, Outcome, Tolerance, fault_of_arguments, fault_of_result, run
from .watch import Deadline

SECONDS = 8  # for all the inputs together
ROUGHLY = Tolerance(1e-4, 1e-5)  # tells a wrong formula from a right one with a small epsilon


@dataclass(frozen=True)
class Call:  # of an answer, beside what it should have returned
    arguments: Case
    ordinary: bool
    expected: Any
    outcome: Outcome
    fault: Fault | None

    @property
    def is_far_off(self) -> bool:
        return fault_of_result(self.outcome, self.expected, ROUGHLY) is not None


@dataclass(frozen=True)
class Verdict:
    calls: list[Call]
    failure: Call | None = None
    broken: tuple[Rule, str] | None = None  # a rule, and what the answer does against it

    @property
    def passed(self) -> bool:
        return self.failure is None and self.broken is None


def tolerance_of(exercise: Exercise) -> Tolerance:
    return Tolerance(1e-9, exercise.floor)


def cases_of(exercise: Exercise, seed: int = 0) -> list[tuple[Case, bool]]:
    """Each input, and whether it is ordinary. The smallest come first."""
    rng = np.random.default_rng(seed)
    cases = [(case, True) for case in exercise.ordinary(rng)]
    cases += [(case, False) for case in exercise.awkward(rng)]
    return sorted(cases, key=lambda pair: sum(map(np.size, pair[0])))


def examine(exercise: Exercise, answer: Function, seed: int = 0) -> Verdict:
    calls: list[Call] = []
    deadline = Deadline(time.monotonic() + SECONDS)
    for case, ordinary in cases_of(exercise, seed):
        expected, outcome = run(exercise.solution, case).value, run(answer, case, deadline)
        fault = fault_of_result(outcome, expected, tolerance_of(exercise))
        calls.append(Call(case, ordinary, expected, outcome, fault or fault_of_arguments(outcome)))
        if fault and fault.kind is Kind.ENDLESS:
            return Verdict(calls, calls[-1])
    if failures := [call for call in calls if call.fault]:
        # A plain error on an ordinary input is the first thing to mend.
        plain = [call for call in failures if call.is_far_off]
        return Verdict(calls, ([t for t in plain if t.ordinary] or plain or failures)[0])
    for rule in exercise.rules:
        for call in calls:
            if breach := rule.breach(answer, call.arguments):
                return Verdict(calls, broken=(rule, breach))
    return Verdict(calls)
