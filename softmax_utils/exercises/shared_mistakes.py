"""Mistakes that several exercises share."""

from typing import Any

import numpy as np

from .exercise import Function, Mistake


def linear_mistakes(right: Function) -> list[Mistake]:
    """The slips that both `softmax_loss` and `svm_loss` invite."""

    def altered(change: Function) -> Function:
        def answer(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
            return change(*right(W, X, y, 0.0), reg * np.sum(W**2), 2 * reg * W, len(X))

        return answer

    weights, penalty = "04 From scores to weights", "03 The batch and the penalty"
    # J and dW are without the penalty; R and dR are the penalty and its gradient.
    return [
        Mistake(
            "The penalty is missing from the loss.",
            penalty,
            altered(lambda J, dW, R, dR, N: (J, dW + dR)),
        ),
        Mistake(
            "The penalty is missing from the gradient.",
            weights,
            altered(lambda J, dW, R, dR, N: (J + R, dW)),
        ),
        Mistake(
            "The regularization is missing altogether: reg is never used.",
            penalty,
            altered(lambda J, dW, R, dR, N: (J, dW)),
        ),
        Mistake(
            "The penalty is off by a factor of 2: it is reg * "
            "sum(W**2), with gradient 2 * reg * W.",
            weights,
            altered(lambda J, dW, R, dR, N: (J + R, dW + dR / 2)),
            altered(lambda J, dW, R, dR, N: (J + R / 2, dW + dR / 2)),
        ),
        Mistake(
            "The gradient is transposed: dW has the shape of W, (D, K).",
            weights,
            altered(lambda J, dW, R, dR, N: (J + R, (dW + dR).T)),
            altered(lambda J, dW, R, dR, N: (J + R, dW.T + dR)),
        ),
        Mistake(
            "A sum stands where the mean should: divide both the loss and the gradient by N.",
            penalty,
            altered(lambda J, dW, R, dR, N: (N * J + R, N * dW + dR)),
            altered(lambda J, dW, R, dR, N: (J + R, N * dW + dR)),
            altered(lambda J, dW, R, dR, N: (N * J + R, dW + dR)),
        ),
        Mistake(
            "A minus sign is lost, in the loss or in the gradient.",
            weights,
            altered(lambda J, dW, R, dR, N: (J + R, -dW + dR)),
            altered(lambda J, dW, R, dR, N: (-J + R, dW + dR)),
        ),
    ]


def batch_softmax(scores: np.ndarray, top: np.ndarray | float) -> np.ndarray:
    """Softmax after subtracting `top`, for mistakes that subtract the wrong thing."""
    terms = np.exp(scores - top)
    return terms / terms.sum(axis=1, keepdims=True)
