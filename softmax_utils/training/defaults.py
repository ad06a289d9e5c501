"""What `train` settles before its first step."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from math import ceil

import numpy as np

from .._inputs import as_count, as_setting
from ..gradients.scores import cross_entropy_gradient, hinge_gradient
from ..losses import cross_entropy, hinge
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


def untrained(
    table: Table, classes: np.ndarray, labels: np.ndarray, loss: str, hidden: int | None, seed: int
) -> Model:
    """A model that predicts the class shares. Hidden units start random, or they would be alike."""
    D, K = table.shape[1], len(classes)
    sizes = [D, K] if hidden is None else [D, as_count(hidden, "hidden"), K]
    weights = [np.zeros(shape, np.float32) for shape in pairwise(sizes)]
    biases = [np.zeros(size, np.float32) for size in sizes[1:]]
    if hidden:
        weights[0] += np.random.default_rng(seed).normal(0, D**-0.5, (D, hidden))
    log_shares = np.log(np.bincount(labels))
    biases[-1] += log_shares - log_shares.mean()  # only their differences matter
    return Model(loss, classes, weights, biases, Standardizer.fit(table), table.names)


def settle(
    model: Model, N: int, epochs: int | None, batch_size: int | None, reg: float | None
) -> tuple[int, int, float]:
    """The epochs, the batch size and the penalty, each as given or by default."""
    D, is_network = len(model.weights[0]), len(model.weights) == 2
    if batch_size is None:  # narrow rows are cheap, and more of them make a step less noisy
        batch_size = min(max(200_000 // D, 512 if is_network else 256), 2048)
        if epochs is not None:  # weights need a few hundred relative steps to grow
            batch_size = min(batch_size, ceil(N * as_count(epochs, "epochs") / 200))
    batches = ceil(N / as_count(batch_size, "batch_size"))
    if epochs is None:
        epochs = max(20 if is_network else 5, ceil(1000 / batches))
    if reg is None and is_network:  # more features give a network more ways to overfit
        reg = max(0.5 / N, min(D / 25 / N, 0.001))
    elif reg is None:  # scikit-learn's, which for two classes falls on one column, not two
        reg = (0.5 if model.loss == "softmax" and len(model.classes) > 2 else 1) / N
    return as_count(epochs, "epochs"), batch_size, as_setting(reg, "reg")
