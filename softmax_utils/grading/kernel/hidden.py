"""Try an answer on seeded inputs. Students read the messages, so they quote no values."""

import hashlib
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...checker import judge, rules
from ...checker.judge import Fault, Kind, Outcome, Tolerance
from ...checker.watch import names_used
from .draws import Inputs

seed: int | None = None  # for the task in hand; grading sets it
PutOff = tuple[Callable[["Trial"], None], "Trial"]  # a test, and what it would be given
put_off: list[PutOff] | None = None  # if this is a list, tests join it and do not run
own_references: dict[str, Any] = {}  # from the reference.py of a course folder of version 0.1.0
COMPLAINTS = {
    Kind.RAISED: "raises {error} for {case}.",
    Kind.NOTHING: "returns nothing. Is a return statement missing?",
    Kind.COUNT: "should return {count} values.",
    Kind.NOT_NUMBERS: "does not return numbers for {case}.",
    Kind.SHAPE: "returns the wrong shape for {case}.",
    Kind.NOT_FINITE: "gives inf or NaN for {case}.",
    Kind.VALUE: "is wrong for {case}.",
    Kind.CHANGED: "changes an argument in place.",
}


class WrongAnswer(Exception):
    """The answer failed a hidden test."""


class Borrowed(Exception):
    """The answer ran code that it was meant to replace."""


class InDoubt(Exception):
    """The test failed, but the answer may still be right."""


class Comparison(NamedTuple):
    arguments: tuple[Any, ...]
    part: int | None
    tolerance: Tolerance


@dataclass
class Trial:
    """One student's function, and the ways to try it. Each `case` describes the input in words."""

    name: str
    answer: Callable[..., Any]
    helpers: bool
    draw: Inputs
    reference: Any
    doubt: str = ""  # raised last, since any sure failure settles the test

    def call(self, case: str, *arguments: Any) -> Any:
        """Run the answer on copies of the arguments, and return its result."""
        return self._run(case, arguments).value

    def compare(
        self,
        case: str,
        *arguments: Any,
        part: int | None = None,
        rtol: float = 1e-6,
        atol: float = 1e-9,
    ) -> None:
        """Require what the reference returns, or just one `part` of its tuple."""
        self._judge(case, Comparison(arguments, part, Tolerance(rtol, atol)))

    def keeps_arguments(self, *arguments: Any) -> None:
        """Require that the answer changes none of its arguments in place."""
        outcome = self._run("ordinary input", arguments)
        self._refuse(judge.fault_of_arguments(outcome), "ordinary input", outcome)

    def derived(self, *arguments: Any, part: int | None = None, atol: float = 1e-9) -> None:
        """Put a gradient in doubt if it may be measured. Pass inputs where finite differences fail.

        An exact formula can lose its digits there too, so the marker decides. A step in the
        imaginary direction loses none, and is told by its use of `imag`.
        """
        with names_used() as names:
            outcome = judge.run(self.answer, arguments)
        fault = judge.fault_of_result(
            outcome, self.reference(*arguments), Tolerance(1e-7, atol), part
        )
        if fault or "imag" in names:
            self.doubt = f"{self.name} may measure its gradient, or be a formula that loses digits"

    def vectorized(self, *settings: Any) -> None:
        """Require that f(W, X, y, *settings) runs no line of Python once per example."""
        arguments = (*self.draw.linear(1010), *settings)
        self._run("a large batch", arguments)
        loops = rules.NO_LOOP.breach(self.answer, arguments)
        self.require(not loops, "loops over the examples in Python.")

    def accuracy(self, at_least: float, scanned: bool = False) -> None:
        """Require that f(train, validation, X_new) labels held-out images well enough."""
        train, validation, held_out = self.draw.images(scanned)
        case = "a new split of the images"
        outcome = self._run(case, (train, validation, held_out.X))
        fault = judge.fault_of_result(outcome, held_out.y, Tolerance(0, 0))
        if fault and fault.kind not in (Kind.VALUE, Kind.NOT_FINITE):  # some labels may be wrong
            self._refuse(fault, case, outcome)
        right = np.mean(judge.as_floats(outcome.value) == held_out.y)
        self.require(right >= at_least, f"scores {right:.2%}, which is under {at_least:.0%}.")

    def require(self, condition: bool | np.bool_, complaint: str) -> None:
        if not condition:
            raise WrongAnswer(f"{self.name} {complaint}")

    def _judge(self, case: str, comparison: Comparison) -> None:
        arguments, part, tolerance = comparison
        outcome, wanted = self._run(case, arguments), self.reference(*arguments)
        fault = judge.fault_of_result(outcome, wanted, tolerance, part)
        self._refuse(fault, case, outcome, count=len(wanted) if isinstance(wanted, tuple) else 1)

    def _run(self, case: str, arguments: tuple[Any, ...]) -> Outcome:
        outcome = run_as_own_work(self.answer, arguments, self.helpers)
        self._refuse(judge.fault_of_call(outcome), case, outcome)
        return outcome

    def _refuse(self, fault: Fault | None, case: str, outcome: Outcome, count: int = 1) -> None:
        if fault is None:
            return
        if count > 1 and fault.part is not None:
            case += f", in result {fault.part + 1} of {count}"
        error = type(outcome.error).__name__
        complaint = COMPLAINTS[fault.kind].format(case=case, count=count, error=error)
        raise WrongAnswer(f"{self.name} {complaint}") from outcome.error


def run_as_own_work(
    answer: Callable[..., Any], arguments: tuple[Any, ...], helpers: bool
) -> Outcome:
    outcome, borrowed = rules.run_as_own_work(answer, arguments, helpers)
    if borrowed:
        raise Borrowed(f"The answer calls {borrowed}, which this task does not allow.")
    return outcome


def seed_for(task: str, secret: bytes = b"") -> int:
    """A hash, so that a kernel which is given one task's seed cannot work out another's."""
    return int.from_bytes(hashlib.sha256(secret + b"/" + task.encode()).digest())


def hidden_test(
    name: str, *, helpers: bool = False, reference: Callable[..., Any] | None = None
) -> Callable[[Callable[[Trial], None]], None]:
    """Run the decorated test at once, on the notebook's function called `name`.

    A test is a function so that its variables stay apart from the student's. With `helpers`, the
    answer may build on the package's probabilities and losses. `reference` gives the right
    results; the course's own tasks have theirs in the answer key.
    """
    from ..answer_key import expected  # only here, since the students' copy lacks it

    def run(test: Callable[[Trial], None]) -> None:
        answer = test.__globals__.get(name)
        if not callable(answer):
            raise WrongAnswer(f"{name} is not defined.")
        # A student's own settings could turn a harmless underflow into an exception.
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            right = reference or own_references.get(name) or getattr(expected, name, None)
            rng = np.random.default_rng(seed_for(name) if seed is None else seed)
            trial = Trial(name, answer, helpers, Inputs(rng), right)
            if put_off is not None:
                return put_off.append((test, trial))
            test(trial)
        if trial.doubt:
            raise InDoubt(trial.doubt)

    return run
