from collections.abc import Mapping, Sequence

import numpy as np

from ...drawing.marks import colours as c
from ...drawing.marks.charts import bar_panel, bars, box, class_names, listed
from ...drawing.marks.kinds import DOTTED, Dots, Line, Mark, Panel, Shape, Text
from ...drawing.sliders.controls import TEMPERATURES, Control, score_sliders
from ...drawing.sliders.explorer import Explorer, Frame
from ...maths.probabilities import softmax
from ..shared.next_token import next_token

TEMPERATURE = Control("Temperature", 1, TEMPERATURES)
RULES, OUTPUTS = ["Shares of the sum", "Softmax", "Argmax"], (-0.6, 1.5)
CORNERS = np.array([[0.5, 3**0.5 / 2], [0, 0], [1, 0]])


def scores_and_temperature() -> Explorer:
    """Softmax beside shares of the sum and argmax.

    Controls: the scores ``f0``, ``f1`` and ``f2`` (-5 to 5, at first 1, 2 and 3); ``temperature``
    (0 to 100, at first 1).
    """
    band = [box((-1, 3), (0, 1), c.BAND)]
    return Explorer(
        about="Three bar charts of the same scores: shares of the sum, softmax and argmax.",
        controls={**score_sliders(1, 2, 3), "temperature": TEMPERATURE},
        panels=[
            bar_panel(class_names(3), rule, y, OUTPUTS, fixed=band)
            for rule, y in zip(RULES, ["output", "", ""], strict=True)
        ],
        draw=_three_rules,
        cases={
            "Scores 1, 2, 3 at temperature 0.2": {"temperature": 0.2},
            "Scores −1, 2, 3 at temperature 100": {"f0": -1, "temperature": 100},
        },
    )


def _three_rules(f0: float, f1: float, f2: float, temperature: float) -> Frame:
    f = np.array([f0, f1, f2], float)
    shares = f / f.sum() if abs(f.sum()) > 1e-9 else np.full(3, np.nan)
    outputs = shares, softmax(f, temperature=temperature), softmax(f, temperature=0)
    said = (f"{rule} {listed(values)}." for rule, values in zip(RULES, outputs, strict=True))
    return Frame([bars(values, OUTPUTS) for values in outputs], " ".join(said))


def next_word(scores: Mapping[str, np.ndarray], vocabulary: Sequence[str]) -> Explorer:
    """A language model's likeliest next words, by temperature.

    Controls: the ``prompt``'s number, if there are several; ``temperature`` (0 to 3, at first 1).

    Args:
        scores: The next token's scores, (K,), by the text that comes before it.
        vocabulary: The text of each of the K tokens.
    """
    cases = {f"Temperature {T}": {"temperature": T} for T in (1, 0.3)}
    return next_token("The probabilities of a model's next word.", scores, vocabulary, {}, cases)


def simplex() -> Explorer:
    """Three probabilities as a point in a triangle, and its path as the temperature changes.

    Controls: the scores ``f0``, ``f1`` and ``f2`` (-5 to 5, at first 1, 0.5 and -1);
    ``temperature`` (0 to 100, at first 1).
    """
    triangle: list[Mark] = []
    for k, (corner, offset) in enumerate(zip(CORNERS, [0.06, -0.07, -0.07], strict=True)):
        midpoints = (corner + np.delete(CORNERS, k, axis=0)) / 2
        x, y = np.transpose([corner, midpoints[0], CORNERS.mean(axis=0), midpoints[1]])
        triangle += [
            Shape(x, y, c.CLASSES[k], 0.25),
            Text(corner[0], corner[1] + offset, f"class {k}"),
        ]
    return Explorer(
        about="A point in a triangle whose corners are the classes, beside its probabilities.",
        controls={**score_sliders(1, 0.5, -1), "temperature": TEMPERATURE},
        panels=[
            Panel((-0.15, 1.15), (-0.12, 0.99), fixed=triangle, look="bare", to_scale=True),
            bar_panel(class_names(3), y="probability", width=0.7),
        ],
        draw=_point_in_triangle,
        cases={
            "Scores 1, 1, 1": {"f1": 1, "f2": 1},
            "Scores 1, 0.5, −1": {},
            "Scores 2, 2, 0": {"f0": 2, "f1": 2, "f2": 0},
        },
        compared=[0],
    )


def _point_in_triangle(f0: float, f1: float, f2: float, temperature: float) -> Frame:
    f = np.array([f0, f1, f2], float)
    p = softmax(f, temperature=temperature)
    path = softmax(np.geomspace(0.01, 100, 80)[:, None] * f) @ CORNERS
    x, y = p @ CORNERS
    point: list[Mark] = [
        Line(path[:, 0], path[:, 1], c.INK, 1.2, DOTTED),
        Dots(x, y, c.SOFTMAX, 11),
    ]
    return Frame([point, bars(p, (0, 1.14), "{:.3f}")], f"Probabilities {listed(p, '{:.3f}')}.")
