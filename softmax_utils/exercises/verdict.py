"""Try an answer on all of an exercise's inputs, and choose the failure to show."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from .exercise import Case, Exercise, Function, Rule
from .judge import Fault, Kind, Outcome, Tolerance, fault_of_arguments, fault_of_result, run

SECONDS = 8  # for all the inputs together
ROUGHLY = Tolerance(1e-4, 1e-5)  # tells a wrong formula from a right one with a small epsilon


@dataclass(frozen=True)
class Trial:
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
    trials: list[Trial]
    failure: Trial | None = None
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
    trials: list[Trial] = []
    deadline = time.monotonic() + SECONDS
    for case, ordinary in cases_of(exercise, seed):
        expected, outcome = run(exercise.solution, case).value, run(answer, case, deadline)
        fault = fault_of_result(outcome, expected, tolerance_of(exercise))
        trials.append(
            Trial(case, ordinary, expected, outcome, fault or fault_of_arguments(outcome))
        )
        if fault and fault.kind is Kind.ENDLESS:
            return Verdict(trials, trials[-1])
    if failures := [trial for trial in trials if trial.fault]:
        # A plain error on an ordinary input is the first thing to mend.
        plain = [trial for trial in failures if trial.is_far_off]
        return Verdict(trials, ([t for t in plain if t.ordinary] or plain or failures)[0])
    for rule in exercise.rules:
        for trial in trials:
            if breach := rule.breach(answer, trial.arguments):
                return Verdict(trials, broken=(rule, breach))
    return Verdict(trials)
