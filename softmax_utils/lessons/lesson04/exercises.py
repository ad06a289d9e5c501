from collections.abc import Callable

import numpy as np
from numpy.polynomial import Polynomial
from numpy.random import Generator

from ...checker.exercise import Case, Exercise, Function, Mistake
from ...checker.mistakes import (
    OUT_OF_RANGE,
    SHIFT,
    linear_mistakes,
    log_loss_mistakes,
    one_hot,
    picked,
    shares,
    shift_mistakes,
)
from ...checker.rules import NO_JACOBIAN, NUMPY_ALONE
from ...maths.probabilities import log_softmax, softmax
from ..shared.cases import (
    awkward_linear,
    awkward_scores,
    floats,
    normal,
    ordinary_linear,
    small_shapes,
)

CHECK, JACOBIAN = "04 Check it numerically", "04 The Jacobian of softmax"
GRADIENT = "04 The gradient of the loss"


def central_difference(function: "Callable[[float], float]", w: float, h: float) -> float:
    rise = function(w + h) - function(w - h)
    return rise / (2 * h)  # the two points lie 2h apart


def _difference_with_bug(function: Function, w: float, h: float) -> float:
    rise = function(w + h) - function(w - h)
    return rise / 2 * h


CENTRAL_DIFFERENCE = Exercise(
    solution=central_difference,
    starter=_difference_with_bug,
    explanation="Python reads rise / 2 * h as (rise / 2) * h. The two points lie 2h apart, so the "
    "whole product belongs under the line.",
    hints=[
        "Try it on a straight line, whose slope you know. How does the answer depend on h?",
        "/ and * have the same precedence, and run from left to right.",
    ],
    ordinary=lambda rng: [
        (function, normal(rng, 1).item(), h)
        for function in (Polynomial([0, 1, 1, 1]), Polynomial(normal(rng, 6)), np.sin, np.exp)
        for h in (0.5, 0.1, 2.0)
    ],
    awkward=lambda rng: [
        (function, w, h)
        for function in (np.abs, np.sin, np.sign, Polynomial([3]))
        for w in (0.0, 1e-7, -30.0, 100.0)
        for h in (1e-6, 1e-3, 1.0)
    ],
    floor=1e-7,
    mistakes=[
        Mistake(
            says="The rise is multiplied by h instead of divided by it.",
            section=CHECK,
            like=[
                _difference_with_bug,
                lambda f, w, h: 2 * _difference_with_bug(f, w, h),
                lambda f, w, h: 4 * _difference_with_bug(f, w, h),
            ],
        ),
        Mistake(
            says="The rise is divided by the wrong distance. The two points are 2h apart.",
            section=CHECK,
            like=[
                lambda f, w, h: (f(w + h) - f(w - h)) / h,
                lambda f, w, h: (f(w + h) - f(w - h)) / 2,
                lambda f, w, h: (f(w + h) - f(w - h)) / (h / 2),
                lambda f, w, h: (f(w + h) - f(w - h)) / h**2,
            ],
        ),
        Mistake(
            says="This difference is one-sided, and so less accurate. Use w + h and w - h.",
            section=CHECK,
            like=[
                lambda f, w, h: (f(w + h) - f(w)) / h,
                lambda f, w, h: (f(w) - f(w - h)) / h,
                lambda f, w, h: (f(w + h) - f(w)) / (2 * h),
            ],
        ),
        Mistake(
            says="The points are not a distance h to either side of w.",
            section=CHECK,
            like=[
                lambda f, w, h: central_difference(f, w, h / 2),
                lambda f, w, h: central_difference(f, w, h / 2) / 2,
                lambda f, w, h: central_difference(f, w, h * w),
                lambda f, w, h: central_difference(f, w, 1e-5),
            ],
        ),
        Mistake(
            says="Only one of the two values is divided by 2h. Check your brackets.",
            section=CHECK,
            like=[lambda f, w, h: f(w + h) - f(w - h) / (2 * h)],
        ),
        Mistake(
            says="The slope has lost its sign. The rise is f(w + h) - f(w - h), in that order.",
            section=CHECK,
            like=[
                lambda *case: -central_difference(*case),
                lambda *case: abs(central_difference(*case)),
            ],
        ),
        Mistake(
            says="The two values are added. The rise is their difference.",
            section=CHECK,
            like=[lambda f, w, h: (f(w + h) + f(w - h)) / (2 * h)],
        ),
    ],
)


def softmax_loss(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    scores = X @ W
    shifted = scores - scores.max(axis=1, keepdims=True)
    log_P = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    Y = np.eye(W.shape[1])[y]  # one-hot rows
    loss = -np.sum(Y * log_P) / len(X) + reg * np.sum(W**2)
    G = np.exp(log_P) - Y  # the gradient of the scores: prediction minus target
    return loss, X.T @ G / len(X) + 2 * reg * W


def _softmax_loss_from(
    log_p: Function = log_softmax, pushes: Function = lambda P, y: P - one_hot(P, y)
) -> Function:
    def answer(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
        log_P = log_p(X @ W)
        loss = -picked(log_P, y).mean() + reg * np.sum(W**2)
        return loss, X.T @ pushes(np.exp(log_P), y) / len(X) + 2 * reg * W

    return answer


SOFTMAX_LOSS = Exercise(
    solution=softmax_loss,
    explanation="One log-softmax serves twice: its true entries give the loss, and its exponential "
    "gives P. P - Y is the gradient of the scores, X.T carries it to the weights, and the penalty "
    "adds 2 * reg * W.",
    hints=[
        "Compute log-softmax of X @ W row by row; both results follow from it.",
        "dW is X.T @ (P - Y) / N, and the penalty appears in both results.",
    ],
    ordinary=ordinary_linear,
    awkward=awkward_linear,
    rules=[NUMPY_ALONE],
    floor=1e-8,
    mistakes=[
        *linear_mistakes(softmax_loss),
        *log_loss_mistakes(_softmax_loss_from),
        Mistake(
            says="The gradient of the scores is not P - Y. Subtract 1 from each row's true class, "
            "and from nothing else.",
            section=GRADIENT,
            like=[
                _softmax_loss_from(pushes=lambda P, y: P),
                _softmax_loss_from(pushes=lambda P, y: P - 1),
                _softmax_loss_from(pushes=lambda P, y: P - np.eye(y.max() + 1)[y]),
                _softmax_loss_from(pushes=lambda P, y: P - one_hot(P, y).max(axis=0)),
                _softmax_loss_from(pushes=lambda P, y: (P - 1) * one_hot(P, y)),
                _softmax_loss_from(pushes=lambda P, y: np.log(P) - one_hot(P, y)),
            ],
        ),
    ],
)


def softmax_backward(scores: np.ndarray, upstream: np.ndarray) -> np.ndarray:
    terms = np.exp(scores - scores.max())
    p = terms / terms.sum()
    average = p @ upstream  # one number, the same for every class
    return p * (upstream - average)


def _awkward_backward(rng: Generator) -> list[Case]:
    rows = [F[0] for (F,) in awkward_scores(rng)]
    cases = [(f, normal(rng, len(f))) for f in [*rows, normal(rng, 400)]]
    return cases + [(normal(rng, 4), g) for g in (np.zeros(4), np.ones(4), 1e4 * normal(rng, 4))]


def _backward(formula: Function, probabilities: Function = softmax) -> Function:
    return lambda f, g: formula(probabilities(f), g)


SOFTMAX_BACKWARD = Exercise(
    solution=softmax_backward,
    explanation="The Jacobian is diag(p) - outer(p, p). Its first part gives p * upstream, and its "
    "second gives p times the single number p @ upstream. That takes K steps, not K squared.",
    hints=[
        "The result is the Jacobian's transpose times upstream. Write out entry j as a sum over k.",
        "The sum splits into p_j * upstream_j, and p_j times a number that every j shares.",
    ],
    ordinary=lambda rng: (
        [(floats([1, 2, 3]), floats([1, 0, 0]))]
        + [(normal(rng, K), normal(rng, K)) for _, K in small_shapes(rng)]
    ),
    awkward=_awkward_backward,
    rules=[NO_JACOBIAN],
    mistakes=[
        *(
            mistake
            for mistake in shift_mistakes(
                lambda top: _backward(
                    lambda p, g: p * (g - p @ g), lambda f: shares(np.exp(f - top(f)))
                )
            )
            if mistake.section == SHIFT  # there is only one row
        ),
        Mistake(
            says="Only the Jacobian's diagonal is used, but every score moves every probability.",
            section=JACOBIAN,
            like=[_backward(lambda p, g: p * (1 - p) * g)],
        ),
        Mistake(
            says="The Jacobian is built from the scores or their exponentials, not from the "
            "probabilities.",
            section=JACOBIAN,
            like=[
                _backward(lambda p, g: p * (g - p @ g), not_softmax)
                for not_softmax in (np.array, np.exp, lambda f: np.exp(f - f.max()))
            ],
        ),
        Mistake(
            says="The Jacobian's second part, -outer(p, p), is missing, has the wrong sign, "
            "or is counted twice on the diagonal.",
            section=JACOBIAN,
            like=[
                _backward(lambda p, g: p * g),
                _backward(lambda p, g: p * (g + p @ g)),
                _backward(lambda p, g: p * ((1 - p) * g - p @ g)),
            ],
        ),
        Mistake(
            says="What is subtracted from upstream is its average weighted by p, p @ upstream, "
            "not its plain sum or mean.",
            section=JACOBIAN,
            like=[
                _backward(lambda p, g: p * (g - g.sum())),
                _backward(lambda p, g: p * (g - g.mean())),
                _backward(lambda p, g: p * (g - (p * g).mean())),
            ],
        ),
        Mistake(
            says="A factor of p is missing. Every entry of the Jacobian's row j has p_j in it.",
            section=JACOBIAN,
            like=[
                _backward(lambda p, g: g - p @ g),
                _backward(lambda p, g: p * g - p @ g),
                _backward(lambda p, g: g - p * (p @ g)),
                _backward(lambda p, g: g - p * g.sum()),
            ],
        ),
        Mistake(
            says="p - q is the gradient of cross-entropy only. Here any loss may follow softmax, "
            "so use its Jacobian.",
            section=JACOBIAN,
            like=[_backward(lambda p, g: p - g)],
        ),
        OUT_OF_RANGE,
    ],
)
