"""Inputs that several exercises share."""

from typing import Any

import numpy as np

from .exercise import Case

SHAPES = [
    (1, 2),
    (2, 2),
    (2, 3),
    (3, 2),
    (3, 3),
    (1, 5),
    (5, 4),
    (4, 7),
    (12, 10),
    (70, 3),
    (3, 40),
]


def normal(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Random numbers short enough to check by hand."""
    return rng.normal(0, 2, shape).round(2)


def floats(values: Any) -> np.ndarray:
    return np.array(values, dtype=float)


def score_cases(rng: np.random.Generator) -> list[Case]:
    """Batches of scores: ordinary, huge, very negative, far apart and tied."""
    edges = [[[1000, 1001]], [[-1000, -1001]], [[0, 800]], [[0, 1], [1000, 1001]], [[1, 2], [3, 5]]]
    batches = [floats(F) for F in [*edges, [[10, 0, 0]], [[3, 3, 3]]]]
    batches += [normal(rng, *shape) for shape in SHAPES]
    return [
        (F,)
        for F in [*batches, 20 * normal(rng, 6, 5), normal(rng, 4, 3) + 900 * normal(rng, 4, 1)]
    ]


def labelled_cases(rng: np.random.Generator) -> list[Case]:
    """The same with labels: class 0 for the smallest batches, and random for the others."""
    return [(F, rng.integers(0, F.shape[1], len(F)) * (F.size > 3)) for (F,) in score_cases(rng)]


def linear_cases(rng: np.random.Generator) -> list[Case]:
    """(W, X, y, reg). No score lies on a hinge's kink, where several gradients are right."""
    cases = [
        (floats([[1, 3]]), floats([[0]]), np.array([0]), 0.5),
        (floats([[0, 800]]), floats([[1]]), np.array([0]), 0.0),
        (floats([[5, 0, 0]]), floats([[1]]), np.array([0]), 0.0),
        (floats([[1000, 1003]]), floats([[0], [1]]), np.array([1, 0]), 0.0),
        (np.zeros((2, 3)), normal(rng, 4, 2), np.array([0, 0, 1, 0]), 0.1),
    ]
    for N, K in SHAPES:
        for D, reg in [(K, 0.3), (K + 1, 0.0), (1, 2.0)]:
            W, X, y = normal(rng, D, K), normal(rng, N, D), rng.integers(0, K, N)
            if not np.isclose(X @ W + 1, (X @ W)[np.arange(N), y, None]).any():
                cases.append((W, X, y, reg))
    return cases
