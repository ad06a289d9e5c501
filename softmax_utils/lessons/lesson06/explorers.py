from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from ...datasets import Split
from ...drawing.marks import charts, colours as c
from ...drawing.marks.kinds import Dots, Line, Mark, Panel
from ...drawing.sliders.controls import Control
from ...drawing.sliders.explorer import Explorer, Frame
from ...training import Model

SHADES = 15  # of red, and of blue; with so few, a whole run is a small download for the site


class Recording(NamedTuple):
    """The steps are on the last axis, where slowly changing values compress well."""

    shades: np.ndarray  # each pixel's weight for each class, from -SHADES to SHADES
    counts: np.ndarray  # the confusion matrix of the validation images
    accuracy: np.ndarray


def replay(
    path: Sequence[np.ndarray], X: np.ndarray, y: np.ndarray, names: Sequence[str]
) -> Explorer:
    """A time-lapse of a linear classifier's training.

    Control: ``step`` (0 to the last step, at first 0).

    Args:
        path: The weights, (D, K), before the first step and after each one. Their rows are the
            pixels of a square image, then the biases.
        X: Validation images, (N, D), prepared as for training, with a last column of ones.
        y: Their labels, from 0 to K - 1, (N,).
        names: The name of each of the K classes.
    """
    last, half = len(path) - 1, ceil(len(names) / 2)
    powers = [10**k for k in range(len(str(last)))]
    round_steps = (digit * power for power in powers for digit in range(10))
    stops = sorted({last, *(step for step in round_steps if step < last)})
    return Explorer(
        about="Weight templates, accuracy and confusion at one step of training.",
        controls={"step": Control("Step", 0, stops, "whole numbers")},
        panels=[
            *[charts.template_panel(half, half, height=1.1)] * 2,
            Panel(
                (0, np.log1p(last)),
                (0, 1.1),
                x="step",
                y="validation accuracy",
                xticks={np.log1p(step): f"{step:,}" for step in [0, *powers]},
                width=1.5,
                height=2.5,
                new_row=True,
            ),
            charts.grid_panel(names, [""] * len(names), x="predicted (same order)", y="true class"),
        ],
        draw=partial(_moment, _record(path, X, y), stops, names),
        cases={"After one step": {"step": 1}, f"After all {last} steps": {"step": last}},
    )


def _record(path: Sequence[np.ndarray], X: np.ndarray, y: np.ndarray) -> Recording:
    (D, K), X = path[0].shape, np.asarray(X, np.float32)
    shades = np.zeros((D - 1, K, len(path)), np.int8)
    counts = np.zeros((K, K, len(path)), np.int32)
    for step, W in enumerate(path):
        limit = np.quantile(abs(W[:-1]), 0.995) or 1
        shades[..., step] = np.round(SHADES * np.clip(W[:-1] / limit, -1, 1))
        np.add.at(counts[..., step], (y, (X @ W.astype(np.float32)).argmax(axis=1)), 1)
    return Recording(shades, counts, counts.trace() / len(y))


def _moment(run: Recording, stops: list[int], names: Sequence[str], step: int) -> Frame:
    so_far = [*(stop for stop in stops if stop < step), step]
    said = f"accuracy {run.accuracy[step]:.1%}"
    curve: list[Mark] = [
        Line(np.log1p(so_far), run.accuracy[so_far], c.SOFTMAX),
        Dots(np.log1p(step), run.accuracy[step]),
        charts.note(said, 0.03, align="left"),
    ]
    half, counts = ceil(len(names) / 2), run.counts[..., step]
    halves = slice(half), slice(half, None)  # so that a phone can stack them
    pictures = [
        charts.templates(run.shades[:, part, step], names[part], half, SHADES) for part in halves
    ]
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    confusion = charts.cells(shares, (0, 0.8), form="")
    return Frame([*pictures, curve, confusion], f"Validation {said}.")


def predictions(
    model: Model | Callable[[np.ndarray], np.ndarray], split: Split, names: Sequence[str]
) -> Explorer:
    """Any image of a split, with its probabilities.

    Control: ``image`` (0 to N - 1). It starts at the first right answer with a probability above
    0.99, or at 0 if there is none.

    Args:
        model: A function from images to probabilities, (N, K), or a softmax
            :class:`~softmax_utils.Model` that was trained on labels from 0 to K - 1.
        split: A :class:`~softmax_utils.datasets.Split` of N square images.
        names: The name of each of the K classes.
    """
    P = model(split.X) if callable(model) else model.predict_proba(split.X)
    confidence, right = P.max(axis=1), P.argmax(axis=1) == split.y
    clear, hesitant, wrong = (
        int(np.argmax(has))
        for has in (right & (confidence > 0.99), right & (confidence < 0.6), ~right)
    )
    return Explorer(
        about="One test image beside the probability that the model gives to each class.",
        controls={"image": Control("Image", clear, range(len(P)), "whole numbers")},
        panels=[
            Panel((0, 1), (0, 1), look="bare", to_scale=True, height=2.8),
            charts.row_panel(names, x="probability (the true class is outlined)", width=1.5),
        ],
        draw=partial(_prediction, split, P, names),
        cases={
            "The first hesitant right answer": {"image": hesitant},
            "The first mistake": {"image": wrong},
        },
    )


def _prediction(split: Split, P: np.ndarray, names: Sequence[str], image: int) -> Frame:
    p, label = P[image], int(split.y[image])
    outline = Line([0, 1, 1, 0], label + np.array([-0.48, -0.48, 0.48, 0.48]), c.INK, 0.8)
    likeliest = ", ".join(f"{names[k]} {p[k]:.3f}" for k in np.argsort(-p)[:3])
    said = f"The true class is {names[label]}. The model says {likeliest}."
    return Frame([[charts.photo(split.X[image])], [*charts.row_bars(p, "{:.3f}"), outline]], said)
