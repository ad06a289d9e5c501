"""What `train` chooses before its first step."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np

from ..maths.gradients import cross_entropy_gradient, hinge_gradient
from ..maths.inputs import as_class_weights, as_count, as_setting
from ..maths.losses import cross_entropy, hinge
from .features import Standardizer
from .model import Model
from .tables import Table


def choose_loss(name: str, smoothing: float) -> tuple[Callable[..., np.ndarray], ...]:
    """The loss and each row's gradient, both as functions of the scores and the labels."""
    if name == "softmax":
        gradient = partial(cross_entropy_gradient, smoothing=smoothing)
        return partial(cross_entropy, label_smoothing=smoothing), gradient
    if name != "svm":
        raise ValueError(f"loss must be 'softmax' or 'svm', but is {name!r}")
    if smoothing:
        raise ValueError("label_smoothing needs loss='softmax'")
    return hinge, hinge_gradient


def weigh_classes(class_weight: Any, classes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """One weight for each class, by scikit-learn's rules."""
    if isinstance(class_weight, str) and class_weight == "balanced":
        return counts.sum() / (len(classes) * counts)
    if not (class_weight is None or hasattr(class_weight, "keys")):
        raise ValueError(
            f"class_weight must be 'balanced' or a dict by label, not {class_weight!r}"
        )
    given, labels = {} if class_weight is None else dict(class_weight), classes.tolist()
    # A spare key is harmless if every class has its own; otherwise it is probably misspelt.
    if (spare := given.keys() - labels) and not given.keys() >= set(labels):
        raise ValueError(
            f"class_weight names {spare.pop()!r}, which is not among the labels {labels}"
        )
    weights = as_class_weights(
        [given.get(label, 1) for label in labels], len(labels), "class_weight"
    )
    if np.count_nonzero(weights) < 2:
        raise ValueError("class_weight must give at least two classes a weight above 0")
    return weights


def untrained(
    table: Table, classes: np.ndarray, totals: np.ndarray, loss: str, hidden: int | None, seed: int
) -> Model:
    """A model that predicts each class's share of `totals`."""
    D, K = table.shape[1], len(classes)
    sizes = [D, K] if hidden is None else [D, as_count(hidden, "hidden"), K]
    weights = [np.zeros(shape, np.float32) for shape in pairwise(sizes)]
    biases = [np.zeros(size, np.float32) for size in sizes[1:]]
    if hidden:  # they start random, or they would be alike
        weights[0] += np.random.default_rng(seed).normal(0, D**-0.5, (D, hidden))
    log_shares = np.log(np.maximum(totals, np.finfo(np.float32).eps * totals.max()))  # never log 0
    biases[-1] += log_shares - log_shares.mean()  # only their differences matter
    return Model(loss, classes, weights, biases, Standardizer.fit(table), table.names)


def choose_settings(
    model: Model,
    N: int,
    total: float,
    epochs: int | None,
    batch_size: int | None,
    reg: float | None,
) -> tuple[int, int, float]:
    """The epochs, the batch size and the penalty, each as given or by default.

    `total` is the sum of the N rows' class weights.
    """
    D, is_network = len(model.weights[0]), len(model.weights) == 2
    if batch_size is None:  # narrow rows are cheap, and more of them make a step less noisy
        batch_size = min(max(200_000 // D, 512 if is_network else 256), 2048)
        if epochs is not None:  # weights need a few hundred relative steps to grow
            batch_size = min(batch_size, ceil(N * as_count(epochs, "epochs") / 200))
    batches = ceil(N / as_count(batch_size, "batch_size"))
    if epochs is None:
        epochs = max(20 if is_network else 5, ceil(1000 / batches))
    if reg is None and is_network:  # more features give a network more ways to overfit
        reg = max(0.5 / total, min(D / 25 / total, 0.001))
    elif reg is None:  # scikit-learn's, which for two classes falls on one column, not two
        reg = (0.5 if model.loss == "softmax" and len(model.classes) > 2 else 1) / total
    return as_count(epochs, "epochs"), batch_size, as_setting(reg, "reg")
