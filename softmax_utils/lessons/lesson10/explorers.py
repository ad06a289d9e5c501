from collections.abc import Sequence
from functools import partial

import numpy as np

from ...drawing.marks import colours as c
from ...drawing.marks.charts import bar_panel, bars, listed, row_bars, row_panel
from ...drawing.sliders.controls import Control, slider
from ...drawing.sliders.explorer import Explorer, Frame
from ...maths.probabilities import softmax

LONG, LONG_LOSS = 100, 2.0
LOSSES, SAY, SIZES = (0, 7), (0, 1.14), (0, 7)


def mean_of_means() -> Explorer:
    """Two batches of different sizes, averaged in two ways. Batch B has 100 tokens of loss 2.

    Controls: batch A's ``tokens`` (1 to 100, at first 100); its mean ``loss`` (0 to 6, at first 4).
    """
    rules = ["Mean over tokens", "Mean of the means"]
    return Explorer(
        about="Each batch's share of the loss under two ways of averaging, and the two results.",
        controls={
            "tokens": Control("Tokens in A", LONG, range(1, LONG + 1), "whole numbers"),
            "loss": slider("Mean loss of A", 4, 0, 6, 0.1),
        },
        panels=[
            *(
                bar_panel(["batch A", "batch B"], rule, "share of the weight", SAY)
                for rule in rules
            ),
            bar_panel(["over tokens", "of means"], "Result", "loss", LOSSES),
        ],
        draw=_averages,
        cases={"100 tokens in each batch": {}, "5 tokens in A, and 100 in B": {"tokens": 5}},
    )


def _averages(tokens: int, loss: float) -> Frame:
    by_tokens, by_batches = np.array([tokens, LONG]) / (tokens + LONG), np.array([0.5, 0.5])
    results = np.array([by_tokens, by_batches]) @ [loss, LONG_LOSS]
    shares = [bars(weights, SAY, colour=c.GREY) for weights in (by_tokens, by_batches)]
    return Frame(
        [*shares, bars(results, LOSSES, colour=c.SOFTMAX)],
        "The mean over tokens is {:.2f}, and the mean of the means {:.2f}.".format(*results),
    )


def soft_targets(scores: np.ndarray, names: Sequence[str]) -> Explorer:
    """A teacher's probabilities as the target of a student whose scores are 0.

    Control: ``temperature`` (1 to 64, at first 1).

    Args:
        scores: The teacher's scores for one example, (K,).
        names: The name of each of the K classes.
    """
    return Explorer(
        about="A teacher's probabilities at a temperature, and the size of the student's gradient.",
        controls={
            "temperature": Control("Temperature", 1, [1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64])
        },
        panels=[
            row_panel(names, "The teacher's target", width=1.5, height=2.9),
            bar_panel(["as it is", "times T²"], "Gradient's size", limits=SIZES, height=2),
        ],
        draw=partial(_softened, np.asarray(scores, float)),
        cases={f"Temperature {T}": {"temperature": T} for T in (1, 16, 32)},
        compared=[0, 1],
    )


def _softened(scores: np.ndarray, temperature: float) -> Frame:
    q = softmax(scores, temperature=temperature)
    size = np.linalg.norm(1 / len(q) - q) / temperature
    sizes = [size, temperature**2 * size]
    return Frame(
        [row_bars(q), bars(sizes, SIZES, "{:.4f}", c.GREY)],
        "The gradient's size is {:.4f}, or {:.4f} with the factor. ".format(*sizes)
        + f"The target is {listed(q)}.",
    )
