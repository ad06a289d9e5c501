"""Inputs for figures and explorers. They all differ, so that no two can be mixed up unseen."""

from functools import cache

import numpy as np

from softmax_utils import load_fashion_mnist, train
from softmax_utils.calibration import Reliability

x = np.array([1.0, 2.0, 3.0])
a, b, c = np.array([[0.1, 0.2, 0.7], [0.5, 0.3, 0.2], [0.25, 0.6, 0.15]])
A, B = np.array([[[0.1, 0.9], [0.2, 0.8]], [[0.3, 0.7], [0.4, 0.6]]])
POINTS, IMAGES = np.array([[-3.0, 0], [0, 3], [3, -1]]), np.array([[255, 0, 0, 0], [0, 9, 9, 0]])
BINS = Reliability(np.array([0.6, 0.9]), np.array([0.5, 1.0]), np.array([0.25, 0.75]))
HISTORY = {"loss": a, "accuracy": b, "validation_loss": c, "validation_accuracy": x}


def xy(xs, ys):
    return np.column_stack([xs, ys])


@cache
def trained():
    data = load_fashion_mnist()
    return data, train(*data.train, epochs=3)


def validation(method):
    data, model = trained()
    return getattr(model, method)(data.validation.X), data.validation.y
