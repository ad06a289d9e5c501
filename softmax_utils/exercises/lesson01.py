"""Exercises on the definition of softmax."""

import numpy as np

from ..probabilities import softmax
from .cases import SHAPES, normal
from .exercise import Exercise, Mistake


def odds(scores: np.ndarray, a: int, b: int, temperature: float) -> float:
    return np.exp((scores[a] - scores[b]) / temperature)


def predict(X: np.ndarray, W: np.ndarray) -> np.ndarray:
    return (X @ W).argmax(axis=1)


def _predict_with_bug(X: np.ndarray, W: np.ndarray) -> np.intp:
    scores = X @ W
    return np.argmax(scores)


def scores_for(p: np.ndarray) -> np.ndarray:
    return np.log(p) - np.log(p).mean()


EXERCISES = [
    Exercise(
        odds,
        "Both probabilities have the same denominator, so it cancels, and a ratio of exponentials "
        "is the exponential of a difference. No other class's score matters.",
        [
            "Write p_a / p_b out in full. What cancels?",
            "e^u / e^v = e^(u - v), and each score is divided by the temperature first.",
        ],
        lambda rng: [
            (normal(rng, K), *rng.permutation(K)[:2].tolist(), T)
            for _, K in SHAPES
            for T in (1.0, 0.5, 3.0)
        ],
        [
            Mistake(
                "The scores are multiplied by the temperature, not divided.",
                "01 Temperature",
                lambda f, a, b, T: odds(f, a, b, 1 / T),
            ),
            Mistake(
                "The temperature has no effect. It divides the scores before exp.",
                "01 Temperature",
                lambda f, a, b, T: odds(f, a, b, 1),
            ),
            Mistake(
                "This is the ratio of the scores, not of the probabilities.",
                "01 Only differences matter",
                lambda f, a, b, T: f[a] / f[b],
            ),
            Mistake(
                "The ratio is upside down.",
                "01 Only differences matter",
                lambda f, a, b, T: odds(f, b, a, T),
            ),
        ],
    ),
    Exercise(
        predict,
        "Each row is one example, so argmax must run along axis 1, the classes. Softmax keeps the "
        "order of the scores, so there is no need to apply it.",
        [
            "What shape should the result have for N examples? What shape does it have?",
            "Without an axis, np.argmax searches the whole matrix as one long list.",
        ],
        lambda rng: (
            [(np.diag([1.0, 2.0]), np.eye(2))]
            + [(normal(rng, N, 3), normal(rng, 3, K)) for N, K in SHAPES]
        ),
        [
            Mistake(
                "argmax has no axis, so it finds one position in the whole matrix.",
                "01 Where softmax sits in a classifier",
                _predict_with_bug,
            ),
            Mistake(
                "argmax runs along the wrong axis: it picks an example for each class.",
                "01 Where softmax sits in a classifier",
                lambda X, W: (X @ W).argmax(axis=0),
            ),
            Mistake(
                "max gives the highest score; argmax gives its class.",
                "01 A soft argmax",
                lambda X, W: (X @ W).max(axis=1),
            ),
        ],
        starter=_predict_with_bug,
    ),
    Exercise(
        scores_for,
        "exp undoes log, and p already sums to 1, so softmax(log p) = p. Adding a constant changes "
        "no probability, so subtracting the mean is free and makes the sum 0.",
        [
            "Which function undoes exp?",
            "log(p) has the right softmax. What may you do to scores "
            "without changing their softmax?",
            "Subtract the same number from each, chosen to make the sum 0.",
        ],
        lambda rng: [(softmax(normal(rng, K)),) for _, K in SHAPES] + [(np.array([0.5, 0.5]),)],
        [
            Mistake(
                "These scores have the right softmax, but do not sum to 0.",
                "01 Only differences matter",
                np.log,
            ),
            Mistake(
                "Probabilities are treated as scores; a logarithm is missing.",
                "01 The formula",
                lambda p: p - p.mean(),
            ),
        ],
    ),
]
