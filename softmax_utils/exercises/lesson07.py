"""Exercises on networks and calibration."""

import numpy as np

from ..probabilities import softmax
from .cases import SHAPES, floats, labelled_cases, normal
from .exercise import Case, Exercise, Mistake


def brier_score(P: np.ndarray, labels: np.ndarray) -> float:
    Y = np.eye(P.shape[1])[labels]
    return np.sum((P - Y) ** 2, axis=1).mean()


def input_gradient(X: np.ndarray, W1: np.ndarray, W2: np.ndarray, G: np.ndarray) -> np.ndarray:
    return ((G @ W2.T) * (X @ W1 > 0)) @ W1.T


def _input_gradient_with_bug(
    X: np.ndarray, W1: np.ndarray, W2: np.ndarray, G: np.ndarray
) -> np.ndarray:
    dH = G @ W2.T
    dA = dH * (dH > 0)
    return dA @ W1.T


def lowest_threshold(confidence: np.ndarray, correct: np.ndarray, target: float) -> float:
    for threshold in np.unique(confidence):
        if correct[confidence >= threshold].mean() >= target:
            return threshold
    return np.inf


def _first_dip(confidence: np.ndarray, correct: np.ndarray, target: float) -> float:
    best = np.inf
    for threshold in np.unique(confidence)[::-1]:
        if correct[confidence >= threshold].mean() < target:
            break
        best = threshold
    return best


def _threshold_cases(rng: np.random.Generator) -> list[Case]:
    cases = [
        (floats([0.9]), np.array([False]), 0.5),
        (floats([0.6, 0.9]), np.array([True, False]), 0.5),
    ]
    for N in (3, 4, 6, 8, 12, 20, 50):
        confidence = rng.uniform(0.3, 1, N).round(1)
        cases += [(confidence, rng.random(N) < confidence, target) for target in (0.61, 0.75, 1.0)]
    return cases


BACK = "07 Backpropagation"
EXERCISES = [
    Exercise(
        brier_score,
        "Subtract the one-hot labels, square, sum over the classes and average over the examples. "
        "Like the log-loss it is lowest for the true probabilities, but it never exceeds 2.",
        [
            "np.eye(K)[labels] makes one-hot rows.",
            "Sum over the classes, and take the mean over the examples only.",
        ],
        lambda rng: [(softmax(F), y) for F, y in labelled_cases(rng)],
        [
            Mistake(
                "The mean runs over the classes too; they should be summed.",
                "07 Is the confidence earned?",
                lambda P, y: brier_score(P, y) / P.shape[1],
            )
        ],
    ),
    Exercise(
        input_gradient,
        "A ReLU passes a gradient back wherever its input was "
        "positive on the way forward. The sign "
        "of the gradient itself is beside the point.",
        [
            "One argument is never used. Should it be?",
            "Which units were switched off in the forward pass?",
        ],
        lambda rng: [
            (normal(rng, N, 2), normal(rng, 2, 3), normal(rng, 3, K), normal(rng, N, K))
            for N, K in SHAPES
        ],
        [
            Mistake(
                "The gate looks at the gradient's sign, not at the ReLU's input.",
                BACK,
                _input_gradient_with_bug,
            ),
            Mistake("The ReLU's gate is missing.", BACK, lambda X, W1, W2, G: G @ W2.T @ W1.T),
        ],
        starter=_input_gradient_with_bug,
    ),
    Exercise(
        lowest_threshold,
        "Only the confidences that occur need trying, and np.unique sorts them. Accuracy does not "
        "always rise with the threshold, so the search starts from the bottom.",
        [
            "The set of answers changes only at a confidence that occurs in the data.",
            "Try them from the lowest up, and stop at the first that is good enough.",
        ],
        _threshold_cases,
        [
            Mistake(
                "The search stops at the first dip from the top, but "
                "accuracy can recover further down.",
                "07 Declining to answer",
                _first_dip,
            )
        ],
    ),
]
