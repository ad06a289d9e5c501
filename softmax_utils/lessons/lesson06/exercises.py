from functools import partial

import numpy as np
from numpy.random import Generator

import softmax_utils as su

from ...checker.exercise import Case, Exercise, Function, Mistake
from ...checker.mistakes import SHIFT, breaks_down
from ..shared.cases import floats, normal, shapes, small_shapes

SGD, PREPARE = "06 Minibatch gradient descent", "06 Prepare the pixels"
LEARNED, STANDARDIZING = "06 What the model learned", "06 Prepare the pixels"


def precision_and_recall(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    right = np.diag(counts)
    predicted, occurred = counts.sum(axis=0), counts.sum(axis=1)  # columns, then rows
    return right / predicted, right / occurred


def _awkward_counts(rng: Generator) -> list[Case]:
    """Never right, always right, and very unequal classes."""
    tables = [np.array([[0, 1], [1, 0]]), np.eye(3, dtype=int), np.array([[10**5, 1], [2, 1]])]
    for _, K in small_shapes(rng):
        tables.append(rng.integers(0, 2, (K, K)) + np.roll(np.eye(K, dtype=int), 1, axis=0))
    return [(counts,) for counts in tables]


def _ratios(formula: Function) -> Function:
    """`formula(right, total, counts)` for the columns' totals and then the rows'."""
    return lambda C: tuple(formula(np.diag(C), C.sum(axis), C) for axis in (0, 1))


PRECISION_AND_RECALL = Exercise(
    solution=precision_and_recall,
    explanation="The diagonal counts the right answers. A column's sum is how often that class was "
    "predicted, which gives precision; a row's sum is how often it occurred, which gives recall.",
    hints=[
        "Both have np.diag(counts) on top.",
        "Rows are true classes, so a row's sum counts the examples of that class.",
    ],
    ordinary=lambda rng: [(rng.integers(1, 30, (K, K)),) for _, K in small_shapes(rng)],
    awkward=_awkward_counts,
    mistakes=[
        Mistake(
            says="Rows and columns are mixed up. Rows are the true classes, so precision divides "
            "by a column's sum and recall by a row's.",
            section=LEARNED,
            like=[lambda C: precision_and_recall(C.T)],
        ),
        Mistake(
            says="The divisor is the grand total. Each class needs its own column's or row's sum.",
            section=LEARNED,
            like=[_ratios(lambda right, total, C: right / C.sum())],
        ),
        Mistake(
            says="A row's or column's sum already holds the right answers, once. They are "
            "counted twice here, or not at all.",
            section=LEARNED,
            like=[
                _ratios(lambda right, total, C: right / (total + right)),
                _ratios(lambda right, total, C: right / (total - right)),
            ],
        ),
        Mistake(
            says="The classes are merged into one number. Return an array with one entry for each.",
            section=LEARNED,
            like=[
                _ratios(lambda right, total, C: np.mean(right / total)),
                _ratios(lambda right, total, C: right.sum() / total.sum()),
            ],
        ),
        Mistake(
            says="The right answers are on the diagonal, np.diag(counts), and only there.",
            section=LEARNED,
            like=[
                _ratios(lambda right, total, C: right.sum() / total),
                _ratios(lambda right, total, C: C / total),
                lambda C: (C.max(0) / C.sum(0), C.max(1) / C.sum(1)),
            ],
        ),
        Mistake(
            says="The shares are cut down to whole numbers, by // or by an integer array.",
            section=LEARNED,
            like=[_ratios(lambda right, total, C: right // total)],
        ),
    ],
)


def standardize(X_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    mean, spread = X_train.mean(axis=0), X_train.std(axis=0)  # both from the training data
    is_constant = X_train.max(axis=0) == X_train.min(axis=0)
    return (X_new - mean) / np.where(is_constant, 1, spread)


def _standardize_with_bugs(X_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    mean, spread = X_new.mean(axis=0), X_train.std(axis=0)
    return (X_new - mean) / spread


def _awkward_columns(rng: Generator) -> list[Case]:
    cases = [(floats([[c], [c]]), floats([[new]])) for c, new in [(0, 2), (0, 0), (3, 5), (-7, 1)]]
    cases += [(floats([[-size], [size]]), floats([[2 * size]])) for size in (1e-6, 0.01, 1e9)]
    cases += [
        (floats([[1000], [1000.002]]), floats([[1001]])),
        (normal(rng, 1, 2).round(), normal(rng, 2, 2)),
    ]
    for N, D in small_shapes(rng):
        scales = 10.0 ** rng.integers(-4, 7, D)
        X_train, X_new = scales * rng.normal(size=(N + 2, D)), scales * rng.normal(size=(N, D))
        X_train[:, rng.integers(D)] = rng.integers(-255, 256)
        cases.append((X_train, X_new))
    return cases


def _has_constant_column(X_train: np.ndarray) -> bool:
    return bool(np.any(np.ptp(X_train, axis=0) == 0))


STANDARDIZE = Exercise(
    solution=standardize,
    starter=_standardize_with_bugs,
    explanation="Both statistics come from the training data, or an example's features would "
    "depend on which others arrived with it. A constant column has no spread to divide by. Testing "
    "spread == 0 is enough for whole numbers. Comparing the maximum with the minimum also catches "
    "a column of 0.1s, whose std rounds to 1e-17.",
    hints=[
        "What happens when X_new is a single row?",
        "What happens to a pixel that is 0 in every training image?",
    ],
    ordinary=lambda rng: (
        [(floats([[1], [5]]), floats([[7]]))]
        + [(normal(rng, N + 2, D), normal(rng, N, D)) for N, D in shapes(rng)]
    ),
    awkward=_awkward_columns,
    mistakes=[
        Mistake(
            says="A statistic comes from the new data. Both must come from the training data.",
            section=PREPARE,
            like=[
                _standardize_with_bugs,
                lambda A, B: standardize(B, B),
                lambda A, B: standardize(B, B - A.mean(0) + B.mean(0)),
                lambda A, B: standardize(np.vstack([A, B]), B),
            ],
        ),
        Mistake(
            says="The divisor is not the standard deviation, X_train.std(axis=0), with NumPy's "
            "default ddof=0.",
            section=STANDARDIZING,
            like=[
                lambda A, B: (B - A.mean(0)) / A.var(0),
                lambda A, B: (B - A.mean(0)) / A.std(0, ddof=1),
                lambda A, B: (B - A.mean(0)) / np.ptp(A, 0),
            ],
        ),
        Mistake(
            says="A statistic is taken over the whole table. Each column needs its own: axis=0.",
            section=STANDARDIZING,
            like=[
                lambda A, B: (B - A.mean()) / A.std(),
                lambda A, B: (B - A.mean(0)) / A.std(),
                lambda A, B: (B - A.mean()) / A.std(0),
            ],
        ),
        Mistake(
            says="The training data are standardized. The task asks for X_new.",
            section=PREPARE,
            like=[lambda A, B: standardize(A, A)],
        ),
        Mistake(
            says="Every spread below 1 is raised to 1. Only a constant column's should be.",
            section=STANDARDIZING,
            like=[lambda A, B: (B - A.mean(0)) / np.maximum(1, A.std(0))],
        ),
        Mistake(
            says="A constant column is divided by its spread of 0. Divide it by 1 instead.",
            section=STANDARDIZING,
            sign=lambda e: (
                e.subtle and _has_constant_column(e.arguments[0]) and not np.all(abs(e.got) < 1e300)
            ),
        ),
        Mistake(
            says="An epsilon stands in for a spread of 0, which blows up any new value in a "
            "constant column. Divide that column by 1 instead.",
            section=STANDARDIZING,
            sign=lambda e: (
                e.subtle
                and _has_constant_column(e.arguments[0])
                and abs(e.got).max() > 30 * abs(e.expected).max()
            ),
        ),
        Mistake(
            says="A column that was constant in training should be centred and nothing more: "
            "not zeroed, dropped or left as it is.",
            section=STANDARDIZING,
            sign=lambda e: e.subtle and _has_constant_column(e.arguments[0]),
        ),
        Mistake(
            says="A small spread is lost: taken for 0, changed by an epsilon, or cancelled in "
            "mean(x**2) - mean(x)**2. Use std, and test for exactly 0.",
            section=STANDARDIZING,
            sign=lambda e: e.subtle and e.arguments[0].std(0).min() < 0.1,
        ),
    ],
)


def momentum_epoch(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, step_size: float, batch_size: int
) -> np.ndarray:
    velocity = np.zeros_like(W)  # made once, so that it outlives each minibatch
    for start in range(0, len(X), batch_size):
        batch = slice(start, start + batch_size)  # the last may be shorter
        velocity = 0.9 * velocity + su.softmax_loss(W, X[batch], y[batch])[1]
        W = W - step_size * velocity  # a new array, where -= would change the caller's
    return W


def _slices(N: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, N, size)]


def _epoch(
    W: np.ndarray,
    X: np.ndarray,
    y: np.ndarray,
    step_size: float,
    size: int,
    blend: Function = lambda V, dW: 0.9 * V + dW,
    direction: Function = lambda old, new, dW: new,
    batches: Function = _slices,
    slope_at: Function = lambda first, now: now,
) -> np.ndarray:
    """`momentum_epoch`, with any one of its parts exchanged."""
    first, V = W, np.zeros_like(W)
    for batch in batches(len(X), size):
        dW = su.softmax_loss(slope_at(first, W), X[batch], y[batch])[1]
        W, V = W - step_size * direction(V, blend(V, dW), dW), blend(V, dW)
    return W


def _epochs(rng: Generator, settings: list[tuple[int, int, float]], scale: float = 1) -> list[Case]:
    """One case for each (N, batch size, step size)."""
    cases = []
    for N, size, step_size in settings:
        D, K = (1, 2) if N < 4 else rng.integers(2, 5, 2)
        W, X = normal(rng, D, K), normal(rng, N, D)
        cases.append((scale * W, X, rng.integers(0, K, N), step_size, size))
    return cases


MOMENTUM_EPOCH = Exercise(
    solution=momentum_epoch,
    explanation="The velocity outlives each minibatch, so pushes that agree build up and those "
    "that disagree cancel. W = W - ... makes a new array, which leaves the caller's alone.",
    hints=[
        "Create the velocity once, before the loop.",
        "range(0, len(X), batch_size) reaches the last, shorter minibatch too.",
    ],
    ordinary=lambda rng: _epochs(
        rng,
        [(2, 1, 0.1), (3, 1, 0.5), (3, 2, 0.1), (4, 2, 0.3), (5, 2, 0.1), (6, 3, 0.05)]
        + [(7, 3, 0.2), (8, 3, 0.1), (11, 4, 0.4), (12, 4, 0.1), (70, 32, 0.02), (30, 1, 0.01)],
    ),
    awkward=lambda rng: [
        *_epochs(rng, [(1, 1, 0.1), (2, 5, 0.1), (4, 4, 2.0), (5, 2, 0.0), (5, 2, 1e-4)]),
        *_epochs(rng, [(2, 1, 0.1), (5, 2, 30.0)], scale=1000),
        *_epochs(rng, [(5, 2, 0.1)], scale=0),
    ],
    mistakes=[
        Mistake(
            says="The velocity is forgotten between minibatches, or never used: this is plain SGD.",
            section=SGD,
            like=[partial(_epoch, blend=lambda V, dW: dW)],
        ),
        Mistake(
            says="The steps go uphill: subtract the velocity.",
            section=SGD,
            like=[lambda W, X, y, step, size: momentum_epoch(W, X, y, -step, size)],
        ),
        Mistake(
            says="The velocity's update is not V = 0.9 * V + dW. Here dW joins it in full.",
            section=SGD,
            like=[
                partial(_epoch, blend=lambda V, dW: 0.9 * V + 0.1 * dW),
                partial(_epoch, blend=lambda V, dW: 0.9 * (V + dW)),
                partial(_epoch, blend=lambda V, dW: V + 0.9 * dW),
                partial(_epoch, blend=lambda V, dW: V + dW),
            ],
        ),
        Mistake(
            says="The step uses the velocity from before this minibatch. Update V first, then W.",
            section=SGD,
            like=[partial(_epoch, direction=lambda old, new, dW: old)],
        ),
        Mistake(
            says="Every gradient is taken at the starting weights. Use the latest ones.",
            section=SGD,
            like=[partial(_epoch, slope_at=lambda first, now: first)],
        ),
        Mistake(
            says="The last minibatch is dropped. range(0, len(X), batch_size) reaches it.",
            section=SGD,
            like=[
                partial(_epoch, batches=lambda N, size: _slices(N - 1, size)),
                lambda W, X, y, step, size: _epoch(W, X[: len(X) // size * size], y, step, size),
                lambda W, X, y, step, size: _epoch(
                    W, X[: (len(X) - 1) // size * size], y, step, size
                ),
            ],
        ),
        Mistake(
            says="The minibatches are cut in the wrong places. Each takes the next batch_size "
            "rows, and only the last may be shorter.",
            section=SGD,
            like=[
                partial(_epoch, batches=lambda N, size: np.array_split(range(N), -(-N // size))),
                partial(_epoch, batches=lambda N, size: np.array_split(range(N), N // size)),
                partial(_epoch, batches=lambda N, size: [slice(None)] * -(-N // size)),
                partial(
                    _epoch,
                    batches=lambda N, size: [slice(i, i + size) for i in range(-(-N // size))],
                ),
            ],
        ),
        Mistake(
            says="Only the first minibatch is used. Is the return inside the loop?",
            section=SGD,
            like=[partial(_epoch, batches=lambda N, size: [slice(size)])],
        ),
        Mistake(
            says="With large weights, exp overflows. su.softmax_loss makes the shift for you.",
            section=SHIFT,
            sign=lambda e: breaks_down(e) and abs(e.arguments[0]).max() > 100,
        ),
    ],
)
