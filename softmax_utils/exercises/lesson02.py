"""Exercises on overflow."""

import numpy as np

from .cases import floats, normal, score_cases
from .exercise import Exercise, Mistake
from .shared_mistakes import batch_softmax


def softmax(scores: np.ndarray) -> np.ndarray:
    terms = np.exp(scores - scores.max(axis=1, keepdims=True))
    return terms / terms.sum(axis=1, keepdims=True)


def _softmax_with_bugs(scores: np.ndarray) -> np.ndarray:
    terms = np.exp(scores - np.max(scores))
    return terms / np.sum(terms, axis=1)


def _normalized(terms: np.ndarray, axis: int | None, keepdims: bool) -> np.ndarray:
    return terms / np.sum(terms, axis, keepdims=keepdims)


def log_mean_exp(scores: np.ndarray) -> np.ndarray:
    top = scores.max(axis=1)
    return top + np.log(np.exp(scores - top[:, None]).mean(axis=1))


def log_sigmoid(x: np.ndarray) -> np.ndarray:
    return np.minimum(x, 0) - np.log1p(np.exp(-np.abs(x)))


ROWS = "02 One maximum for each row"
EXERCISES = [
    Exercise(
        softmax,
        "Each row needs its own maximum, so that its largest term is 1 and its sum cannot be 0. "
        "keepdims leaves both reductions as (N, 1) columns, which broadcast along the rows.",
        [
            "There is one bug in each line. Try [[0, 1], [1000, "
            "1001]], then a batch of shape (2, 3).",
            "Both the maximum and the sum should have shape (N, 1).",
        ],
        score_cases,
        [
            Mistake(
                "There is no shift, so exp overflows. Subtract each row's maximum first.",
                "02 Subtract the maximum",
                lambda F: batch_softmax(F, 0),
            ),
            Mistake(
                "The whole batch's maximum is subtracted, so a low row underflows to 0/0.",
                ROWS,
                lambda F: batch_softmax(F, F.max()),
            ),
            Mistake(
                "It normalizes along the wrong axis. Each row should sum to 1.",
                ROWS,
                lambda F: softmax(F.T).T,
                lambda F: _normalized(np.exp(F), 0, True),
                lambda F: _normalized(np.exp(F - F.max()), 0, True),
                lambda F: _normalized(np.exp(F - F.max(1, keepdims=True)), 0, True),
                lambda F: _normalized(np.exp(F - F.max()), None, True),
                lambda F: _normalized(np.exp(F - F.max(1, keepdims=True)), None, True),
            ),
            Mistake(
                "keepdims=True is missing, so one value per row is broadcast across the columns.",
                ROWS,
                _softmax_with_bugs,
                lambda F: _normalized(np.exp(F - F.max(1)), 1, False),
                lambda F: _normalized(np.exp(F - F.max(1, keepdims=True)), 1, False),
                lambda F: batch_softmax(F, F.max(1)),
            ),
        ],
        starter=_softmax_with_bugs,
    ),
    Exercise(
        log_mean_exp,
        "Take each row's maximum m out of the mean as a factor e^m. Its logarithm is m, and what "
        "is left lies between 1/K and 1. This equals log-sum-exp less log K.",
        [
            "Shift each row by its own maximum.",
            "Unlike softmax, this changes under a shift. Put back what you took out.",
        ],
        score_cases,
        [
            Mistake(
                "There is no shift, so exp overflows.",
                "02 Log-sum-exp",
                lambda F: np.log(np.exp(F).mean(1)),
            ),
            Mistake(
                "The maximum is subtracted but never added back.",
                "02 Log-sum-exp",
                lambda F: log_mean_exp(F) - F.max(1),
            ),
            Mistake(
                "The whole batch's maximum is subtracted.",
                ROWS,
                lambda F: F.max() + np.log(np.exp(F - F.max()).mean(1)),
            ),
            Mistake(
                "This is the sum, not the mean.",
                "02 Log-sum-exp",
                lambda F: log_mean_exp(F) + np.log(F.shape[1]),
            ),
        ],
    ),
    Exercise(
        log_sigmoid,
        "It is the log-softmax of the pair (x, 0). The maximum is "
        "max(x, 0), which leaves a shifted "
        "score of min(x, 0) and one other term, exp(-|x|). That term cannot "
        "overflow, and log1p keeps its digits.",
        [
            "sigmoid(x) is the first entry of softmax([x, 0]).",
            "Treat x > 0 and x < 0 apart, so that exp only sees negative numbers.",
            "For x > 0 it is -log1p(exp(-x)). For x < 0 it is x - log1p(exp(x)).",
        ],
        lambda rng: (
            [(floats([x]),) for x in (0, 40, 200, -40, -800, -5000, 800)] + [(normal(rng, 9),)]
        ),
        [
            Mistake(
                "1 + tiny rounds to 1, so confident predictions give 0. Use log1p.",
                "02 Confident predictions",
                lambda x: np.minimum(x, 0) - np.log(1 + np.exp(-abs(x))),
            ),
            Mistake(
                "exp(-x) overflows when x is very negative.",
                "02 Subtract the maximum",
                lambda x: -np.log1p(np.exp(-x)),
            ),
            Mistake(
                "The log is taken after the sigmoid has rounded to 0 or 1.",
                "02 Log-sum-exp",
                lambda x: np.log(1 / (1 + np.exp(-x))),
            ),
        ],
        floor=1e-300,
    ),
]
