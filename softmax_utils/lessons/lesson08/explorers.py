from collections.abc import Mapping, Sequence
from functools import partial
from textwrap import wrap

import numpy as np

from ...drawing.marks import colours as c
from ...drawing.marks.charts import bar_panel, bars, box, listed, note
from ...drawing.marks.kinds import Dots, Line, Mark, Panel, Shape, Text
from ...drawing.sliders.controls import TEMPERATURES, Control, slider
from ...drawing.sliders.explorer import Explorer, Frame
from ...maths.probabilities import softmax
from ...sampling import filtered
from ..shared.next_token import next_token

# An arrow along the real axis. Multiplying by a complex number of size 1 turns it.
ARROW = np.array([0.02j, 0.9 + 0.02j, 0.9 + 0.1j, 1.2, 0.9 - 0.1j, 0.9 - 0.02j, -0.02j])


def attention(keys: np.ndarray, values: np.ndarray) -> Explorer:
    """Turn and stretch a query among some keys, and see it mix their values.

    Controls: the query's ``angle`` in degrees (0 to 360, at first 30); its ``length`` (0 to 8, at
    first 1).

    Args:
        keys: A point in the plane for each position, (positions, 2).
        values: The value that goes with each key, (positions, 2).
    """
    keys, values = np.asarray(keys, float), np.asarray(values, float)
    return Explorer(
        about="A query among keys, the weights that it gives them, and the mix of their values.",
        controls={
            "angle": slider("Query's angle", 30, 0, 360, 5),
            "length": slider("Query's length", 1, 0, 8, 0.1),
        },
        panels=[
            _numbered_points("Keys and query", keys),
            bar_panel([str(k) for k in range(len(keys))], "Weights", x="position"),
            _numbered_points("Values and output", values),
        ],
        draw=partial(_attend, keys, values),
        cases={"A query of length 0": {"length": 0}, "A query of length 8": {"length": 8}},
    )


def _numbered_points(title: str, points: np.ndarray) -> Panel:
    reach, marks = max(2.2, 1.4 * abs(points).max()), list[Mark]()
    for k, ((x, y), colour) in enumerate(zip(points, c.class_colours(len(points)), strict=True)):
        marks.append(Dots(x, y, colour, 8, c.MARKERS[k % len(c.MARKERS)]))
        outwards = np.where(points[k] < points.mean(axis=0), -reach, reach) / 9  # clear of lines
        marks.append(Text(x + outwards[0], y + outwards[1], str(k)))
    span = -reach, reach
    return Panel(span, span, title, "component 0", "component 1", fixed=marks, to_scale=True)


def _attend(keys: np.ndarray, values: np.ndarray, angle: float, length: float) -> Frame:
    direction = np.exp(1j * np.radians(angle))
    weights = softmax(keys @ [length * direction.real, length * direction.imag])
    (x, y), arrow = weights @ values, direction * ARROW
    pulls: list[Mark] = [
        Line([value[0], x], [value[1], y], colour, 0.3 + 5 * weight)
        for value, weight, colour in zip(values, weights, c.class_colours(len(keys)), strict=True)
    ]
    return Frame(
        [
            [Shape(arrow.real, arrow.imag) if length else Dots(0, 0, size=5)],
            bars(weights, (0, 1.14)),
            [*pulls, Dots(x, y, c.INK, 14, "*")],
        ],
        f"Weights {listed(weights)}. Output {listed([x, y])}.",
    )


def sampling(scores: np.ndarray, alphabet: str, start: str) -> Explorer:
    """Continue two characters, by sampling one more at a time.

    Controls: ``temperature`` (0 to 100, at first 1); ``top_k`` (1 to K, at first K); ``top_p``
    (0.05 to 1, at first 1).

    Args:
        scores: Shape (K, K, K). ``scores[a, b]`` rates what follows the characters a and b.
        alphabet: The K characters, beginning with the space.
        start: The two characters to continue, both from the alphabet.
    """
    if len(start) != 2 or not set(start) <= set(alphabet):
        raise ValueError(f"start must be two characters of {alphabet!r}, but is {start!r}")
    K, opening = len(alphabet), [alphabet.index(character) for character in start]
    order = np.argsort(-scores[opening[0], opening[1]])
    names = [alphabet[k].replace(" ", "␣") for k in order]
    key = [
        Line([], [], c.GREY, 1, name="the model"),
        box((0, 0), (0, 0), c.SOFTMAX, name="what is sampled from"),
    ]
    chances = np.random.default_rng(2).random(56)  # fixed, so that only the sliders change the text
    return Explorer(
        about="The next character's probabilities, before and after filtering, and sampled text.",
        controls={
            "temperature": Control("Temperature", 1, TEMPERATURES),
            "top_k": Control("Top-k", K, range(1, K + 1), "whole numbers"),
            "top_p": slider("Top-p", 1, 0.05, 1, 0.05),
        },
        panels=[bar_panel(names, "\n", "probability", (0, 1.04), x="next character", fixed=key)],
        draw=partial(_sample, scores, alphabet, opening, order, chances),
        cases={
            "Top-k of 1: greedy": {"top_k": 1},
            "Top-k of 3": {"top_k": 3},
            "Temperature 3": {"temperature": 3},
        },
    )


def _sample(
    scores: np.ndarray,
    alphabet: str,
    opening: list[int],
    order: np.ndarray,
    chances: np.ndarray,
    temperature: float,
    top_k: int,
    top_p: float,
) -> Frame:
    P = filtered(scores, temperature, top_k, top_p)
    totals, codes = P.cumsum(axis=-1), list(opening)
    for chance in chances:
        before = codes[-2] if codes[-1] else 0  # a space starts a new word afresh
        codes.append(int(np.searchsorted(totals[before, codes[-1]], chance)))
    text, first = "".join(alphabet[k] for k in codes).strip(), (opening[0], opening[1], order)
    kept, model = P[first], softmax(scores[first])
    outline = Line(np.arange(len(model) + 1).repeat(2)[1:-1] - 0.5, model.repeat(2), c.GREY, 1)
    lines = [note(line, y=1.2 - 0.12 * i, size=10.5) for i, line in enumerate(wrap(text, 38)[:2])]
    return Frame(
        [[*bars(kept, (0, 1.04), "", c.SOFTMAX), outline, *lines]],
        f"Characters kept: {np.count_nonzero(kept)}, the likeliest at {kept[0]:.2f}. Text: {text}.",
    )


def token_sampling(scores: Mapping[str, np.ndarray], vocabulary: Sequence[str]) -> Explorer:
    """What is left of a real vocabulary after temperature, top-k and top-p.

    Controls: the ``prompt``'s number, if there are several; ``temperature`` (0 to 3, at first 1);
    ``top_k`` (1 to K, at first K); ``top_p`` (0.05 to 1, at first 1).

    Args:
        scores: The next token's scores, (K,), by the text that comes before it.
        vocabulary: The text of each of the K tokens.
    """
    K = len(vocabulary)
    sizes = [k for k in (1, 2, 3, 5, 10, 20, 50, 100, 1000, 10_000) if k < K]
    filters = {
        "top_k": Control("Top-k", K, [*sizes, K], "whole numbers"),
        "top_p": slider("Top-p", 1, 0.05, 1, 0.05),
    }
    cases = {
        f"Prompt {n}, top-p 0.9": {"prompt": n, "top_p": 0.9} for n in range(len(scores))[-3:-1]
    }
    about = "The next token's probabilities, after filtering a whole vocabulary."
    return next_token(about, scores, vocabulary, filters, cases or {"Top-p 0.9": {"top_p": 0.9}})
