"""Exercises on the hinge loss."""

from functools import partial

import numpy as np

from .cases import SHAPES, floats, labelled_cases, linear_cases, normal
from .exercise import Case, Exercise, Mistake
from .shared_mistakes import linear_mistakes


def worst_violation(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    rows = np.arange(len(labels))
    violations = np.maximum(0, scores - scores[rows, labels][:, None] + 1)
    violations[rows, labels] = 0
    return violations.max(axis=1)


def _violations(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.maximum(0, scores - scores[np.arange(len(labels)), labels][:, None] + 1)


def svm_loss(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    violations[rows, y] = 0
    G = (violations > 0).astype(float)
    G[rows, y] = -G.sum(axis=1)
    return violations.sum() / len(y) + reg * np.sum(W**2), X.T @ G / len(y) + 2 * reg * W


def _svm_with_bugs(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    G = (violations > 0).astype(float)
    G[rows, y] -= G.sum(axis=1)
    loss = violations.sum() / len(y) + reg * np.sum(W**2)
    return loss, X.T @ G / len(y) + reg * W


def _true_class_counted(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float, pull: int = 0
) -> tuple[float, np.ndarray]:
    loss, dW = svm_loss(W, X, y, reg)
    return loss + 1, dW - pull * X.T @ np.eye(W.shape[1])[y] / len(y)


def scale_to_satisfy(scores: np.ndarray, labels: np.ndarray) -> float:
    is_true = np.arange(scores.shape[1]) == labels[:, None]
    leads = scores[is_true] - np.where(is_true, -np.inf, scores).max(axis=1)
    return 1 / leads.min() if leads.min() > 0 else np.inf


def _separated_cases(rng: np.random.Generator) -> list[Case]:
    batches = [normal(rng, *shape) for shape in SHAPES]
    return [(F, F.argmax(axis=1)) for F in batches] + [
        (floats([[1, top]]), np.array([0])) for top in (1, 3)
    ]


HINGE, COUNTED = (
    "05 The hinge loss",
    "The true class is counted in the hinge; it always adds the margin, 1.",
)
EXERCISES = [
    Exercise(
        worst_violation,
        "Broadcasting the true scores as a column gives every violation at once. The true class "
        "would always show 1, so it is zeroed before each row's maximum is taken.",
        [
            "Build the (N, K) matrix of violations first.",
            "What does that matrix hold at the true class?",
        ],
        labelled_cases,
        [
            Mistake(
                "The true class is counted, so no result is below the margin, 1.",
                HINGE,
                lambda F, y: _violations(F, y).max(1),
            ),
            Mistake(
                "This is the sum of the violations, not the largest.",
                HINGE,
                lambda F, y: _violations(F, y).sum(1) - 1,
            ),
        ],
    ),
    Exercise(
        svm_loss,
        "The true class is no rival of its own, so its violation is set to 0. The penalty "
        "reg * sum(W**2) has the gradient 2 * reg * W.",
        [
            "Test the loss on a classifier that is right by a wide margin. It should be 0.",
            "Test the gradient with X = 0 and a large reg, so that only the penalty is left.",
        ],
        linear_cases,
        [
            *linear_mistakes(svm_loss),
            Mistake(
                COUNTED,
                HINGE,
                _true_class_counted,
                _svm_with_bugs,
                partial(_true_class_counted, pull=1),
            ),
        ],
        starter=_svm_with_bugs,
    ),
    Exercise(
        scale_to_satisfy,
        "Scaling the scores by c scales every lead by c. All are at "
        "least 1 as soon as the smallest "
        "is, so c = 1 / smallest lead. A lead of 0 or less cannot be rescued.",
        [
            "The hinge is 0 when each true score leads its best rival by at least 1.",
            "Find the smallest lead in the batch. What does multiplying by c do to it?",
        ],
        _separated_cases,
        [
            Mistake(
                "The true class is taken for its own rival, so every lead is 0.",
                HINGE,
                lambda F, y: np.inf,
            )
        ],
    ),
]
