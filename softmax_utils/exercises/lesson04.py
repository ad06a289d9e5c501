"""Exercises on gradients."""

import numpy as np
from numpy.polynomial import Polynomial

from ..probabilities import softmax
from .cases import SHAPES, floats, linear_cases, normal
from .exercise import Exercise, Function, Mistake
from .shared_mistakes import batch_softmax, linear_mistakes


def central_difference(function: Function, w: float, h: float) -> float:
    return (function(w + h) - function(w - h)) / (2 * h)


def _difference_with_bug(function: Function, w: float, h: float) -> float:
    rise = function(w + h) - function(w - h)
    return rise / 2 * h


def softmax_loss(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    scores = X @ W
    shifted = scores - scores.max(axis=1, keepdims=True)
    log_P = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    Y = np.eye(W.shape[1])[y]
    loss = -np.sum(Y * log_P) / len(X) + reg * np.sum(W**2)
    return loss, X.T @ (np.exp(log_P) - Y) / len(X) + 2 * reg * W


def _through(probabilities: Function, epsilon: float = 0) -> Function:
    """`softmax_loss` with the log taken of `probabilities(scores)`."""

    def answer(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
        P = probabilities(X @ W)
        loss = -np.log(P[np.arange(len(y)), y] + epsilon).mean() + reg * np.sum(W**2)
        return loss, X.T @ (P - np.eye(W.shape[1])[y]) / len(X) + 2 * reg * W

    return answer


def _fit_epsilon(answer: Function) -> list[Function]:
    epsilon = np.exp(-answer(floats([[0, 800]]), floats([[1]]), np.array([0]), 0.0)[0])
    return [_through(softmax, epsilon)] if 0 < epsilon < 0.01 else []


def softmax_backward(scores: np.ndarray, upstream: np.ndarray) -> np.ndarray:
    p = np.exp(scores - scores.max())
    p /= p.sum()
    return p * (upstream - p @ upstream)


CHECK, FROM_SCORES = "04 Check it numerically", "03 Compute it from the scores"
EXERCISES = [
    Exercise(
        central_difference,
        "Python reads rise / 2 * h as (rise / 2) * h. The two points lie 2h apart, so the whole "
        "product belongs under the line.",
        [
            "Try it on a straight line, whose slope you know. How does the answer depend on h?",
            "/ and * have the same precedence, and run from left to right.",
        ],
        lambda rng: [
            (Polynomial(normal(rng, 4)), float(normal(rng, 1)[0]), h)
            for h in (0.5, 0.1, 0.01, 0.001) * 2
        ],
        [
            Mistake(
                "The rise is multiplied by h instead of divided by it.", CHECK, _difference_with_bug
            ),
            Mistake(
                "The two points are 2h apart, not h.",
                CHECK,
                lambda f, w, h: 2 * central_difference(f, w, h),
            ),
            Mistake(
                "This difference is one-sided, and so less accurate.",
                CHECK,
                lambda f, w, h: (f(w + h) - f(w)) / h,
            ),
        ],
        starter=_difference_with_bug,
    ),
    Exercise(
        softmax_loss,
        "One log-softmax serves twice: its true entries give the "
        "loss, and its exponential gives P. "
        "P - Y is the gradient of the scores, X.T carries it to the "
        "weights, and the penalty adds 2 * reg * W.",
        [
            "Compute log-softmax of X @ W row by row; both results follow from it.",
            "dW is X.T @ (P - Y) / N, and the penalty appears in both results.",
        ],
        linear_cases,
        [
            *linear_mistakes(softmax_loss),
            Mistake(
                "There is no shift, so exp overflows.",
                "02 Subtract the maximum",
                _through(lambda F: batch_softmax(F, 0)),
            ),
            Mistake(
                "The whole batch's maximum is subtracted instead of each row's.",
                "02 One maximum for each row",
                _through(lambda F: batch_softmax(F, F.max())),
            ),
            Mistake(
                "The log is taken after softmax, whose result can underflow to 0.",
                FROM_SCORES,
                _through(softmax),
            ),
            Mistake(
                "An epsilon inside the log puts a ceiling on the loss.",
                FROM_SCORES,
                _through(softmax, 1e-12),
                fit=_fit_epsilon,
            ),
        ],
    ),
    Exercise(
        softmax_backward,
        "The Jacobian is diag(p) - outer(p, p). Its first part gives p * upstream, and its second "
        "gives p times the single number p @ upstream. That takes K steps, not K squared.",
        [
            "The result is the Jacobian's transpose times upstream. "
            "Write out entry j as a sum over k.",
            "The sum splits into p_j * upstream_j and p_j times "
            "something that is the same for every j.",
        ],
        lambda rng: (
            [(floats([1, 2, 3]), floats([1, 0, 0])), (floats([1000, 1001, 999]), floats([0, 1, 2]))]
            + [(normal(rng, K), normal(rng, K)) for _, K in SHAPES]
        ),
        [
            Mistake(
                "Only the Jacobian's diagonal is used, but every score moves every probability.",
                "04 The Jacobian of softmax",
                lambda f, g: softmax(f) * (1 - softmax(f)) * g,
            ),
            Mistake(
                "The Jacobian is built from the scores, not from the probabilities.",
                "04 The Jacobian of softmax",
                lambda f, g: f * (g - f @ g),
            ),
        ],
    ),
]
