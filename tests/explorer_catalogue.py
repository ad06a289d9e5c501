"""Every explorer, with inputs for those that need them. The benchmarks use this too."""

from functools import cache

import numpy as np

from softmax_utils import explorers, load_fashion_mnist, softmax_loss, train

KEYS = np.array([[1.5, 0], [0, 1.5], [-1.5, 0], [0, -1.5]])
ALPHABET = " abcdefghijklmnopqrstuvwxyz"
TRIGRAMS = np.random.default_rng(0).normal(0, 2, (27, 27, 27))


@cache
def trained():
    data = load_fashion_mnist()
    return data, train(*data.train, epochs=3)


def validation(method):
    data, model = trained()
    return getattr(model, method)(data.validation.X), data.validation.y


def replay_inputs():
    data, W, path = trained()[0], np.zeros((785, 10)), []
    X = np.column_stack([data.validation.X / 255, np.ones(1500)])
    for step in range(251):
        path.append(W)
        W = W - 0.05 * softmax_loss(W, X[step % 15 :: 15], data.validation.y[step % 15 :: 15])[1]
    return path, X, data.validation.y, data.class_names


INPUTS = {
    "time_lapse": lambda: (trained()[0],),
    "replay": replay_inputs,
    "predictions": lambda: (trained()[1], trained()[0].test, trained()[0].class_names),
    "temperature_scaling": lambda: validation("scores"),
    "abstention": lambda: validation("predict_proba"),
    "correcting_shares": lambda: (
        *validation("scores"),
        np.arange(1, 11) / 55,
        trained()[0].class_names,
    ),
    "soft_targets": lambda: (np.arange(10), trained()[0].class_names),
    "attention": lambda: (KEYS, KEYS[::-1]),
    "sampling": lambda: (TRIGRAMS, ALPHABET, " s"),
}
NAMES = [name for name in explorers.__all__ if name != "Explorer"]


def make(name):
    return getattr(explorers, name)(*INPUTS.get(name, tuple)())
