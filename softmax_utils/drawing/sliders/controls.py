"""What an explorer lets a learner change."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from ..marks.charts import class_names

TEMPERATURES = [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 100]


class Control(NamedTuple):
    """A slider that stops at each of `stops`, which are words or rising numbers."""

    name: str
    start: Any
    stops: Sequence[Any]
    # What it can show within its range. One that has only its stops gets no box to type in.
    takes: Literal["numbers", "whole numbers", "stops"] = "numbers"

    def accept(self, value: Any) -> Any:
        """The nearest value that the explorer can show."""
        if isinstance(self.start, str):
            if value not in self.stops:
                raise ValueError(f"{self.name} must be one of {self.stops}, but is {value!r}")
            return value
        if np.isnan(value):
            raise ValueError(f"{self.name} must be a number, but is NaN")
        within = min(max(value, self.stops[0]), self.stops[-1])
        if self.takes == "stops":
            return self.stops[self.nearest_stop(within)]
        return round(within) if self.takes == "whole numbers" else within

    def nearest_stop(self, value: Any) -> int:
        if isinstance(self.start, str):
            return self.stops.index(value)
        return int(np.argmin(np.abs(np.subtract(self.stops, value))))

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else format(value, "g")

    def reading(self, value: Any) -> str:
        return f"{self.name}: {self.text(value)}"


def slider(name: str, start: float, low: float, high: float, step: float) -> Control:
    stops = np.arange(low, high + step / 2, step).round(6) + 0  # the 0 turns -0.0 into 0.0
    return Control(name, start, stops.tolist())


def score_sliders(*values: float, reach: float = 5, of: Sequence[str] = ()) -> dict[str, Control]:
    """The controls f0, f1 and so on, for classes that are numbered unless `of` names them."""
    names = of or class_names(len(values))
    return {
        f"f{k}": slider(f"Score of {names[k]}", f, -reach, reach, 0.1) for k, f in enumerate(values)
    }
