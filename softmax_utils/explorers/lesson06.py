"""Explorers for lesson 06: a training run and its model."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from ..datasets import Dataset, Split
from ..marks import colours as c
from ..marks.charts import (
    cells,
    grid_panel,
    note,
    photo,
    row_bars,
    row_panel,
    template_panel,
    templates,
)
from ..marks.kinds import DASHED, Dots, Line, Mark, Panel
from ..training import Model, train
from .base import Explorer, Frame
from .controls import Control


class Snapshot(NamedTuple):
    W: np.ndarray
    confusion: np.ndarray  # of the validation images, as shares of each true class
    validation: float  # accuracy
    training: float


def time_lapse(data: Dataset, **settings: Any) -> Explorer:
    """Train a linear model with these settings, and step through snapshots of the run.

    Control: ``step`` (0 to the last step, at first 0), which moves from one snapshot to the next.

    Args:
        data: A :class:`~softmax_utils.datasets.Dataset` of square images. Its test split is unused.
        **settings: Passed to :func:`~softmax_utils.train`. Do not give ``hidden`` or ``callback``.
    """
    snapshots, names = _snapshots(data, settings), data.class_names
    last, half = max(snapshots), ceil(len(names) / 2)
    key = [
        Line([], [], c.SOFTMAX, name="validation"),
        Line([], [], c.SOFTMAX, 2, DASHED, "training"),
    ]
    ticks = {np.log1p(step): f"{step:,}" for step in [0, *10 ** np.arange(len(str(last)))]}
    return Explorer(
        about="Weight templates, accuracy and confusion at one step of training.",
        controls={"step": Control("Step", 0, list(snapshots), exact=False)},
        panels=[
            *[template_panel(half, half, height=1.1)] * 2,
            Panel(
                (0, np.log1p(last)),
                (0, 1.1),
                x="step",
                y="accuracy",
                xticks=ticks,
                fixed=key,
                width=1.5,
                height=2.5,
                new_row=True,
            ),
            grid_panel(names, [""] * len(names), x="predicted (same order)", y="true class"),
        ],
        draw=partial(_moment, snapshots, names),
        cases={"After one step": {"step": 1}, f"After all {last} steps": {"step": last}},
    )


def _snapshots(data: Dataset, settings: dict[str, Any]) -> dict[int, Snapshot]:
    wanted = {0, *np.geomspace(1, 1e6, 49).round().astype(int)}
    K, watched = len(data.class_names), slice(0, len(data.validation.y))
    snapshots: dict[int, Snapshot] = {}
    last = 0

    def record(step: int, model: Model) -> None:
        counts = np.zeros((K, K))
        np.add.at(counts, (data.validation.y, model.predict(data.validation.X)), 1)
        snapshots[step] = Snapshot(
            model.weights[0].copy(),
            counts / np.maximum(1, counts.sum(axis=1, keepdims=True)),
            counts.trace() / counts.sum(),
            model.score(data.train.X[watched], data.train.y[watched]),
        )

    def watch(step: int, model: Model) -> None:
        nonlocal last
        last = step
        if step in wanted:
            record(step, model)

    model = train(*data.train, callback=watch, **settings)
    record(last, model)
    return snapshots


def _moment(snapshots: dict[int, Snapshot], names: Sequence[str], step: int) -> Frame:
    now, so_far = snapshots[step], [t for t in snapshots if t <= step]
    x, said = np.log1p(so_far), f"validation accuracy {now.validation:.1%}"
    curves: list[Mark] = [
        Line(x, [snapshots[t].validation for t in so_far], c.SOFTMAX),
        Line(x, [snapshots[t].training for t in so_far], c.SOFTMAX, 2, DASHED),
        Dots(x[-1], now.validation),
        note(said, 0.03, align="left"),
    ]
    half, limit = ceil(len(names) / 2), float(np.quantile(abs(now.W), 0.995)) or 1
    halves = slice(half), slice(half, None)  # so that a phone can stack them
    pictures = [templates(now.W[:, part], names[part], half, limit) for part in halves]
    return Frame(
        [*pictures, curves, cells(now.confusion, (0, 0.8), form="")],
        f"Training accuracy {now.training:.1%}, {said}.",
    )


def predictions(model: Model, split: Split, names: Sequence[str]) -> Explorer:
    """Any image of a split, with its probabilities.

    Control: ``image`` (0 to N - 1). It starts at the first right answer with a probability above
    0.99, or at 0 if there is none.

    Args:
        model: A softmax :class:`~softmax_utils.Model`, trained on labels from 0 to K - 1.
        split: A :class:`~softmax_utils.datasets.Split` of N square images.
        names: The name of each of the K classes.
    """
    P = model.predict_proba(split.X)
    confidence, right = P.max(axis=1), P.argmax(axis=1) == split.y
    clear, hesitant, wrong = (
        int(np.argmax(has))
        for has in (right & (confidence > 0.99), right & (confidence < 0.6), ~right)
    )
    return Explorer(
        about="One test image beside the probability that the model gives to each class.",
        controls={"image": Control("Image", clear, range(len(P)), exact=False)},
        panels=[
            Panel((0, 1), (0, 1), look="bare", to_scale=True, height=2.8),
            row_panel(names, x="probability (the true class is outlined)", width=1.5),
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
    return Frame([[photo(split.X[image])], [*row_bars(p, "{:.3f}"), outline]], said)
