"""What an exercise is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Function = Callable[..., Any]
Case = tuple[Any, ...]  # the arguments of one call
Cases = Callable[[np.random.Generator], Iterable[Case]]


@dataclass(frozen=True)
class Evidence:
    """A wrong result, for a mistake's `sign` to look at."""

    got: np.ndarray
    expected: np.ndarray
    arguments: Case
    subtle: bool  # the answer is right, or all but right, on every ordinary input


@dataclass(frozen=True, kw_only=True, eq=False)
class Mistake:
    """A known wrong answer, recognized by behaving `like` a function or by showing a `sign`."""

    says: str
    section: str  # the lesson's number and the heading that sets it right
    like: Sequence[Function] = ()
    sign: Callable[[Evidence], Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A limit on how an answer may work."""

    words: str  # as they stand in the task
    breach: Callable[[Function, Case], str | None]  # what a call does against the rule


@dataclass(frozen=True, kw_only=True)
class Exercise:
    solution: Function  # the exercise takes its name from this
    explanation: str
    hints: Sequence[str]  # each gives away more than the one before
    ordinary: Cases  # on these, the formula works just as it is written on paper
    awkward: Cases  # the edges of what the task allows: extremes, ties and zeros
    mistakes: Sequence[Mistake] = ()
    rules: Sequence[Rule] = ()
    starter: Function | None = None  # the code that a "find the bug" exercise begins with
    floor: float = 1e-9  # differences below this are rounding, however small the true value

    @property
    def name(self) -> str:
        return self.solution.__name__
