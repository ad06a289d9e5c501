from functools import partial

import numpy as np
from numpy.random import Generator

from ...checker.exercise import Case, Exercise, Function, Mistake
from ...checker.mistakes import breaks_down, one_hot, picked
from ...maths.probabilities import softmax
from ..shared.cases import awkward_labelled, floats, normal, ordinary_labelled, small_shapes

BACK, EARNED = "07 Backpropagation", "07 Is the confidence earned?"
DECLINING = "07 Declining to answer"


def brier_score(P: np.ndarray, labels: np.ndarray) -> float:
    Y = np.eye(P.shape[1])[labels]  # one-hot rows
    errors = np.sum((P - Y) ** 2, axis=1)  # one for each example
    return errors.mean()


BRIER_SCORE = Exercise(
    solution=brier_score,
    explanation="Subtract the one-hot labels, square, sum over the classes and average over the "
    "examples. Like the log-loss it is lowest for the true probabilities, but it never exceeds 2.",
    hints=[
        "np.eye(K)[labels] makes one-hot rows.",
        "Sum over the classes, and take the mean over the examples only.",
    ],
    ordinary=lambda rng: (
        [(floats([[0.8, 0.2]]), np.array([0]))]
        + [(softmax(F), y) for F, y in ordinary_labelled(rng)]
    ),
    awkward=lambda rng: [(softmax(F), y) for F, y in awkward_labelled(rng)],
    mistakes=[
        Mistake(
            says="The mean runs over the classes. Sum over them, and average over the examples.",
            section=EARNED,
            like=[
                lambda P, y: brier_score(P, y) / P.shape[1],
                lambda P, y: brier_score(P, y) * len(P) / P.shape[1],
            ],
        ),
        Mistake(
            says="This is the sum over the examples, not the mean.",
            section=EARNED,
            like=[lambda P, y: brier_score(P, y) * len(P)],
        ),
        Mistake(
            says="Only one class of each row is scored. The others' probabilities count too.",
            section=EARNED,
            like=[
                lambda P, y: np.mean((1 - picked(P, y)) ** 2),
                lambda P, y: np.mean((P.max(1) - (P.argmax(1) == y)) ** 2),
            ],
        ),
        Mistake(
            says="The errors are not simply squared and then summed: look for an absolute value, "
            "a square root, or a square in the wrong place.",
            section=EARNED,
            like=[
                lambda P, y: abs(P - one_hot(P, y)).sum(1).mean(),
                lambda P, y: np.linalg.norm(P - one_hot(P, y), axis=1).mean(),
                lambda P, y: np.sqrt(brier_score(P, y)),
                lambda P, y: 0.0,
            ],
        ),
        Mistake(
            says="The target is not each row's one-hot label. Build it with np.eye(K)[labels].",
            section=EARNED,
            like=[
                lambda P, y: np.sum((P - y[:, None]) ** 2, axis=1).mean(),
                lambda P, y: np.sum((P - one_hot(P, y).max(0)) ** 2, axis=1).mean(),
                lambda P, y: brier_score(P, P.argmax(1)),
            ],
        ),
        Mistake(
            says="K is read from the labels, which need not include every class. Use P.shape[1].",
            section=EARNED,
            like=[
                lambda P, y: np.sum((P - np.eye(y.max() + 1)[y]) ** 2, axis=1).mean(),
                lambda P, y: np.sum((P - np.eye(len(set(y)))[y]) ** 2, axis=1).mean(),
            ],
        ),
        Mistake(
            says="P already holds probabilities. Do not apply softmax again.",
            section=EARNED,
            like=[lambda P, y: brier_score(softmax(P), y)],
        ),
    ],
)


def input_gradient(X: np.ndarray, W1: np.ndarray, W2: np.ndarray, G: np.ndarray) -> np.ndarray:
    dH = G @ W2.T
    dA = dH * (X @ W1 > 0)  # open where the ReLU's input was positive on the way forward
    return dA @ W1.T


def _input_gradient_with_bug(
    X: np.ndarray, W1: np.ndarray, W2: np.ndarray, G: np.ndarray
) -> np.ndarray:
    dH = G @ W2.T
    dA = dH * (dH > 0)
    return dA @ W1.T


def _gated(gate: Function) -> Function:
    """The gradient when `gate(A, dH)` multiplies dH. A is the ReLU's input."""
    return lambda X, W1, W2, G: (G @ W2.T * gate(X @ W1, G @ W2.T)) @ W1.T


def _networks(rng: Generator, x_scale: float = 1, g_scale: float = 1) -> list[Case]:
    sizes = [(1, 1, 2, 2), (2, 2, 2, 2), (3, 3, 3, 3)]
    sizes += [
        (N, int(rng.integers(1, 7)), int(rng.integers(1, 7)), K) for N, K in small_shapes(rng)
    ]
    cases = [
        (normal(rng, N, D), normal(rng, D, H), normal(rng, H, K), normal(rng, N, K))
        for N, D, H, K in sizes
    ]
    off_the_kink = [case for case in cases if abs(case[0] @ case[1]).min() > 1e-9]
    return [(x_scale * X, W1, W2, g_scale * G) for X, W1, W2, G in off_the_kink]


def _awkward_networks(rng: Generator) -> list[Case]:
    # A unit with no weights sits on its kink, where every finite slope gives the same result.
    cases = [(floats([[1]]), floats([[2, 0]]), floats([[1, 3], [1, 2]]), floats([[1, -2]]))]
    for scales in [(1e-12, 1), (1e6, 1), (1, 0), (1, 1e3), (1, 1e-3)]:
        cases += _networks(rng, *scales)[::3]
    return cases


INPUT_GRADIENT = Exercise(
    solution=input_gradient,
    starter=_input_gradient_with_bug,
    explanation="A ReLU passes a gradient back wherever its input was positive on the way forward. "
    "The sign of the gradient itself is beside the point.",
    hints=[
        "One argument is never used. Should it be?",
        "Which units were switched off in the forward pass?",
    ],
    ordinary=_networks,
    awkward=_awkward_networks,
    mistakes=[
        Mistake(
            says="The gate looks at the gradient's sign. Only the ReLU's input, X @ W1, decides.",
            section=BACK,
            like=[_input_gradient_with_bug, _gated(lambda A, dH: (A > 0) & (dH > 0))],
        ),
        Mistake(
            says="The ReLU's gate is missing, or always open: its output is never below 0.",
            section=BACK,
            like=[_gated(lambda A, dH: 1)],
        ),
        Mistake(
            says="The gate is the wrong way round. It is open where X @ W1 is positive.",
            section=BACK,
            like=[_gated(lambda A, dH: A < 0)],
        ),
        Mistake(
            says="The gate is the unit's value or its sign, but a ReLU's slope is 1 or 0.",
            section=BACK,
            like=[
                _gated(lambda A, dH: np.maximum(0, A)),
                _gated(lambda A, dH: A),
                _gated(lambda A, dH: np.sign(A)),
            ],
        ),
        Mistake(
            says="The gate looks at X, but the ReLU acts on X @ W1.",
            section=BACK,
            like=[
                lambda X, W1, W2, G: (G @ W2.T @ W1.T) * (X > 0),
                lambda X, W1, W2, G: (G @ W2.T * (X > 0)) @ W1.T,
            ],
        ),
        Mistake(
            says="This is the gradient of W1 or of the hidden layer. For X's, end with dA @ W1.T.",
            section=BACK,
            like=[
                lambda X, W1, W2, G: X.T @ (G @ W2.T * (X @ W1 > 0)),
                lambda X, W1, W2, G: G @ W2.T * (X @ W1 > 0),
            ],
        ),
        Mistake(
            says="A transpose is missing. On the way back, each weight matrix is transposed.",
            section=BACK,
            like=[
                lambda X, W1, W2, G: (G @ W2.T * (X @ W1 > 0)) @ W1,
                lambda X, W1, W2, G: (G @ W2 * (X @ W1 > 0)) @ W1.T,
            ],
        ),
        Mistake(
            says="The slope is found by a division, which is 0 / 0 on the kink. Compare with 0.",
            section=BACK,
            sign=breaks_down,
        ),
        Mistake(
            says="A tiny positive input opens the gate too. Compare it with 0, with no tolerance.",
            section=BACK,
            sign=lambda e: e.subtle and abs(e.arguments[0]).max() < 1e-9,
        ),
    ],
)


def lowest_threshold(confidence: np.ndarray, correct: np.ndarray, target: float) -> float:
    for threshold in np.unique(confidence):  # sorted, lowest first
        answered = confidence >= threshold
        if correct[answered].mean() >= target:
            return threshold
    return np.inf


def _search(
    confidence: np.ndarray,
    correct: np.ndarray,
    target: float,
    order: Function = np.unique,
    accuracy: Function = lambda confidence, correct, t: correct[confidence >= t].mean(),
    enough: Function = np.greater_equal,
) -> float:
    """`lowest_threshold`, with any one of its parts exchanged."""
    good = (t for t in order(confidence) if enough(accuracy(confidence, correct, t), target))
    return next(good, np.inf)


def _first_dip(confidence: np.ndarray, correct: np.ndarray, target: float) -> float:
    best = np.inf
    for threshold in np.unique(confidence)[::-1]:
        if correct[confidence >= threshold].mean() < target:
            break
        best = threshold
    return best


def _ordinary_thresholds(rng: Generator) -> list[Case]:
    """No two confidences are equal, and no accuracy equals its target."""
    cases = [(floats([0.9, 0.6]), np.array([True, False]), 0.8)]
    cases.append((floats([0.6, 0.9]), np.array([True, False]), 0.4))
    for N in (3, 3, 4, 4, 5, 6, 8, 12, 20, 50):
        confidence = rng.choice(np.arange(301, 1000), N, replace=False) / 1000
        correct = rng.random(N) < confidence
        cases += [(confidence, correct, target) for target in (0.53, 0.61, 0.77, 0.97)]
    return cases


def _awkward_thresholds(rng: Generator) -> list[Case]:
    cases = [(floats([0.9]), np.array([right]), t) for right in (False, True) for t in (0.5, 0.0)]
    cases.append((floats([0.6, 0.9]), np.array([False, True]), 0.5))
    for correct in ([True, False], [False, True]):
        cases += [(floats([0.7, high]), np.array(correct), 0.8) for high in (0.7, 0.7 + 1e-9)]
    for N in (3, 4, 4, 6, 8, 12, 20):
        confidence = rng.choice([0, 0.25, 0.5, 0.9, 1], N)
        cases += [(confidence, rng.random(N) < 0.7, target) for target in (0.5, 0.75, 1.0)]
    return cases


LOWEST_THRESHOLD = Exercise(
    solution=lowest_threshold,
    explanation="Only the confidences that occur need trying, and np.unique sorts them. Accuracy "
    "does not always rise with the threshold, so the search starts from the bottom.",
    hints=[
        "The set of answers changes only at a confidence that occurs in the data.",
        "Try them from the lowest up, and stop at the first that is good enough.",
    ],
    ordinary=_ordinary_thresholds,
    awkward=_awkward_thresholds,
    floor=1e-12,
    mistakes=[
        Mistake(
            says="The search stops at the first dip from the top, but accuracy can recover "
            "further down.",
            section=DECLINING,
            like=[_first_dip],
        ),
        Mistake(
            says="This is a threshold that works, but not the lowest. Try them in rising order.",
            section=DECLINING,
            like=[
                partial(_search, order=lambda confidence: np.unique(confidence)[::-1]),
                partial(_search, order=list),
            ],
        ),
        Mistake(
            says="A case whose confidence equals the threshold is answered too: use >=.",
            section=DECLINING,
            like=[partial(_search, accuracy=lambda c, right, t: right[c > t].mean())],
        ),
        Mistake(
            says="An accuracy equal to the target is good enough: use >=.",
            section=DECLINING,
            like=[partial(_search, enough=np.greater)],
        ),
        Mistake(
            says="The accuracy is taken over the wrong cases. Divide the right answers by the "
            "number answered, which are those at or above the threshold.",
            section=DECLINING,
            like=[
                partial(_search, accuracy=lambda c, right, t: np.mean(right & (c >= t))),
                partial(_search, accuracy=lambda c, right, t: right[c <= t].mean()),
                partial(_search, accuracy=lambda c, right, t: c[c >= t].mean()),
            ],
        ),
        Mistake(
            says="Cases of equal confidence are split up. A threshold answers all of them or none.",
            section=DECLINING,
            sign=lambda e: e.subtle and len(set(e.arguments[0])) < len(e.arguments[0]),
        ),
        Mistake(
            says="When no threshold reaches the target, the result is np.inf.",
            section=DECLINING,
            sign=lambda e: np.isinf(e.expected),
        ),
        Mistake(
            says="The result must be one of the values in `confidence`, not a position or a point "
            "on a grid.",
            section=DECLINING,
            sign=lambda e: np.isfinite(e.got) and e.got not in e.arguments[0],
        ),
    ],
)
