"""Inputs that several exercises share. Of two of one size, the earlier is shown to a learner."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ...checker.exercise import Case

HUGE = [1e4, 1e12, 1e100]  # beyond exp in any precision, and beyond any "large enough" constant


def normal(rng: Generator, *shape: int) -> np.ndarray:
    """Random numbers short enough to check by hand."""
    return rng.normal(0, 2, shape).round(2)


def floats(values: Any) -> np.ndarray:
    return np.array(values, dtype=float)


def small_shapes(rng: Generator) -> list[tuple[int, int]]:
    """(N, K): a single row, square ones, tall ones and wide ones."""
    drawn = [(int(rng.integers(1, 13)), int(rng.integers(2, 13))) for _ in range(4)]
    return [(1, 2), (1, 3), (2, 2), (2, 3), (3, 2), (3, 3), (5, 5), (7, 4), *drawn]


def shapes(rng: Generator) -> list[tuple[int, int]]:
    return [*small_shapes(rng), (150, 3), (3, 150)]


def ordinary_scores(rng: Generator) -> list[Case]:
    batches = [floats([[1, 2], [3, 5]]), *(normal(rng, *shape) for shape in shapes(rng))]
    return [(F,) for F in batches]


def awkward_scores(rng: Generator) -> list[Case]:
    """Scores that are huge, very negative, far apart, tied, tiny or zero."""
    rows = [[1000, 1001], [-1000, -1001], [0, 800], [0, 2000], [2000, 0], [0, 40], [0, 600], [0, 0]]
    rows += [[10, 0, 0], [3, 3, 3], [5, 5, 0], [0, 1500, 1501], [0, 720]]
    batches = [floats([row]) for row in rows] + [floats([[0, 1], [1000, 1001]])]
    for size in HUGE:
        batches += [floats([[0, size]]), floats([[-size, -2 * size]])]
        batches.append(size * rng.normal(size=(4, 3)))
    for N, K in small_shapes(rng)[-6:]:
        offsets = rng.choice([-1e5, -900, 0, 900, 1e5], (N, 1))
        batches += [normal(rng, N, K) + offsets, floats(rng.integers(-1, 2, (N, K)))]
        batches.append(rng.choice([1e-4, 20, 300]) * normal(rng, N, K))
    return [(F,) for F in batches]


def _labelled(rng: Generator, cases: list[Case]) -> list[Case]:
    """Each batch with every row wrong, with every row right, and with a mixture."""
    labelled = []
    for (F,) in cases:
        labelled += [(F, F.argmin(axis=1)), (F, F.argmax(axis=1))]
        if F.size > 2:
            labelled.append((F, rng.integers(0, F.shape[1], len(F))))
    return labelled


def ordinary_labelled(rng: Generator) -> list[Case]:
    return _labelled(rng, ordinary_scores(rng))


def awkward_labelled(rng: Generator) -> list[Case]:
    return _labelled(rng, awkward_scores(rng))


def ordinary_linear(rng: Generator) -> list[Case]:
    """(W, X, y, reg). Where D equals K or N, a missing transpose raises no error."""
    cases = [
        (floats([[1, 3]]), floats([[0]]), np.array([0]), 0.5),
        (floats([[5, 0, 0]]), floats([[1]]), np.array([0]), 0.0),
        (np.zeros((2, 3)), normal(rng, 4, 2), np.array([0, 0, 1, 0]), 0.1),
    ]
    for N, K in shapes(rng):
        for D, reg in [(min(K, 5), 0.3), (3, 0.0), (1, round(rng.uniform(0.01, 3), 2))]:
            W, X = (normal(rng, D, K) / 2).round(2), (normal(rng, N, D) / 2).round(2)
            cases.append((W, X, rng.integers(0, K, N), reg))
    return cases


def awkward_linear(rng: Generator, largest: float = np.inf) -> list[Case]:
    """The awkward scores up to `largest`, then large features and extreme penalties."""
    cases = [
        (F, np.eye(len(F)), y, 0.0) for F, y in awkward_labelled(rng) if abs(F).max() <= largest
    ]
    for N, K in small_shapes(rng)[-6:]:
        W, X, y = normal(rng, 3, K), normal(rng, N, 3), rng.integers(0, K, N)
        cases += [(W, 100 * X, y, 0.1), (100 * W, X, y, 1e-6), (W / 100, X / 100, y, 1e3)]
    return cases
