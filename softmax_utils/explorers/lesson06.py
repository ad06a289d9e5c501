"""Explorers for lesson 06: a training run and its model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..datasets import Dataset, Split
from ..plots import lesson06 as plots
from ..training import Model, train
from .base import Explorer
from .controls import ladder, slider


def time_lapse(data: Dataset, **settings: Any) -> Explorer:
    """Train a linear model with these settings, and step through snapshots of the run."""
    wanted = {0, *np.geomspace(1, 1e6, 49).round().astype(int)}
    K, watched = len(data.class_names), slice(0, len(data.validation.y))
    snapshots: dict[int, tuple[np.ndarray, np.ndarray, list[float]]] = {}
    last = 0

    def record(step: int, model: Model) -> None:
        counts = np.zeros((K, K))
        np.add.at(counts, (data.validation.y, model.predict(data.validation.X)), 1)
        accuracy = [
            model.score(data.train.X[watched], data.train.y[watched]),
            counts.trace() / counts.sum(),
        ]
        shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
        snapshots[step] = model.weights[0].copy(), shares, accuracy

    def watch(step: int, model: Model) -> None:
        nonlocal last
        last = step
        if step in wanted:
            record(step, model)

    model = train(*data.train, callback=watch, **settings)
    record(last, model)
    steps = list(snapshots)
    curves = np.array([accuracy for _, _, accuracy in snapshots.values()])

    def compute(step: int) -> tuple[Any, ...]:
        return steps.index(step), *snapshots[step][:2]

    step = ladder("Step", steps[len(steps) // 2], steps)
    return Explorer(plots.time_lapse, compute, data.class_names, np.array(steps), curves, step=step)


def predictions(model: Model, split: Split, names: Sequence[str]) -> Explorer:
    """Any image of a split, with its probabilities."""
    P = model.predict_proba(split.X)

    def compute(image: float) -> tuple[Any, ...]:
        return split.X[round(image)], P[round(image)], int(split.y[round(image)])

    return Explorer(plots.prediction, compute, names, image=slider("Image", 0, 0, len(P) - 1, 1))
