"""Exercises on training."""

import numpy as np

import softmax_utils as su

from .cases import SHAPES, floats, normal
from .exercise import Exercise, Mistake


def precision_and_recall(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    right = np.diag(counts)
    return right / counts.sum(axis=0), right / counts.sum(axis=1)


def standardize(X_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    mean, spread = X_train.mean(axis=0), X_train.std(axis=0)
    return (X_new - mean) / np.where(np.ptp(X_train, axis=0) == 0, 1, spread)


def _standardize_with_bugs(X_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    mean, spread = X_new.mean(axis=0), X_train.std(axis=0)
    return (X_new - mean) / spread


def momentum_epoch(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, step_size: float, batch_size: int
) -> np.ndarray:
    velocity = np.zeros_like(W)
    for start in range(0, len(X), batch_size):
        batch = slice(start, start + batch_size)
        velocity = 0.9 * velocity + su.softmax_loss(W, X[batch], y[batch])[1]
        W = W - step_size * velocity
    return W


def _forgetful(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, step_size: float, size: int
) -> np.ndarray:
    for start in range(0, len(X), size):
        W = momentum_epoch(W, X[start : start + size], y[start : start + size], step_size, size)
    return W


SGD, PREPARE = "06 Minibatch gradient descent", "06 Prepare the pixels"
EXERCISES = [
    Exercise(
        precision_and_recall,
        "The diagonal counts the right answers. A column's sum is how often that class was "
        "predicted, which gives precision; a row's sum is how often "
        "it occurred, which gives recall.",
        [
            "Both have np.diag(counts) on top.",
            "Rows are true classes, so a row's sum counts the examples of that class.",
        ],
        lambda rng: [(rng.integers(1, 30, (K, K)),) for _, K in SHAPES],
        [
            Mistake(
                "Precision and recall are swapped. Rows are the true classes.",
                "06 What the model learned",
                lambda C: precision_and_recall(C.T),
            )
        ],
    ),
    Exercise(
        standardize,
        "Both statistics come from the training data, or an example's features would depend on "
        "which others arrived with it. A constant column has no spread to divide by. "
        "Its maximum less its minimum, np.ptp, is exactly 0, whereas its std may round to 1e-17.",
        [
            "What happens when X_new is a single row?",
            "What happens to a pixel that is 0 in every training image?",
        ],
        lambda rng: (
            [(normal(rng, N + 1, D), normal(rng, N, D)) for N, D in SHAPES]
            + [(floats([[0, 1], [0, 3]]), floats([[new, 5]])) for new in (0, 2)]
            + [(np.full((3, 1), 0.1), floats([[0.2]]))]
        ),
        [
            Mistake(
                "Statistics come from the new data, not the training data.",
                PREPARE,
                _standardize_with_bugs,
                lambda A, B: standardize(B, B),
                lambda A, B: standardize(A, B - B.mean(0) + A.mean(0)),
            ),
            Mistake(
                "A constant column is divided by its spread of 0.",
                "06 The same loop, with refinements",
                lambda A, B: (B - A.mean(0)) / A.std(0),
            ),
            Mistake(
                "Rounding can leave a constant column with a std just above 0, so == 0 misses it.",
                "02 Confident predictions",
                lambda A, B: (B - A.mean(0)) / np.where(A.std(0) == 0, 1, A.std(0)),
            ),
        ],
        starter=_standardize_with_bugs,
    ),
    Exercise(
        momentum_epoch,
        "The velocity outlives each minibatch, so pushes that agree build up and those that "
        "disagree cancel. W = W - ... makes a new array, which leaves the caller's alone.",
        [
            "Create the velocity once, before the loop.",
            "range(0, len(X), batch_size) reaches the last, shorter minibatch too.",
        ],
        lambda rng: [
            (normal(rng, 2, K), normal(rng, N, 2), rng.integers(0, K, N), 0.1, size)
            for N, K in SHAPES
            for size in (1, 2)
        ],
        [
            Mistake(
                "The velocity is forgotten between minibatches, which is plain SGD.",
                SGD,
                _forgetful,
            ),
            Mistake(
                "The steps go uphill: subtract the gradient.",
                SGD,
                lambda W, X, y, step, size: momentum_epoch(W, X, y, -step, size),
            ),
            Mistake(
                "The last, shorter minibatch is dropped.",
                SGD,
                lambda W, X, y, step, size: momentum_epoch(
                    W, X[: len(X) // size * size], y, step, size
                ),
            ),
        ],
    ),
]
