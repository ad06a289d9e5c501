"""Mistakes that several exercises and assignments share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .exercise import Evidence, Function, Mistake

SHIFT, ROWS = "02 Subtract the maximum", "02 One maximum for each row"
FROM_SCORES, BATCH = "03 Compute it from the scores", "03 The batch and the penalty"
WEIGHTS = "04 From scores to weights"


def picked(table: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return table[np.arange(len(labels)), labels]


def one_hot(table: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.eye(table.shape[1])[labels]


def row_max(F: np.ndarray) -> np.ndarray:
    return F.max(axis=-1, keepdims=True)


def shares(terms: np.ndarray, axis: int | None = -1, keepdims: bool = True) -> np.ndarray:
    return terms / np.sum(terms, axis, keepdims=keepdims)


def breaks_down(evidence: Evidence) -> bool:
    return evidence.subtle and not bool(np.isfinite(evidence.got).all())


def falls_short(evidence: Evidence) -> bool:
    """A single number that is right on ordinary inputs, but too small on an extreme one."""
    got, expected = evidence.got, evidence.expected
    return evidence.subtle and got.ndim == 0 and bool(expected > 10 and got < 0.999 * expected)


OUT_OF_RANGE = Mistake(
    says="It works on ordinary scores, but here exp overflows, or something rounds to 0 before a "
    "log or a division. Subtract each row's maximum, and take logs from the scores.",
    section=SHIFT,
    sign=breaks_down,
)
CEILING = Mistake(
    says="An epsilon or a clip puts a ceiling on the loss. Work from the scores, with log-sum-exp, "
    "and neither is needed.",
    section=FROM_SCORES,
    sign=falls_short,
)
TIED_MAXIMA = Mistake(
    says="Tied maxima are mishandled. If the maximum's own term is left out of the sum, leave out "
    "just one, by its position.",
    section="02 Confident predictions",
    sign=lambda e: e.subtle and np.sum(e.arguments[0] == row_max(e.arguments[0]), axis=1).max() > 1,
)


def shift_mistakes(*after_subtracting: Callable[[Function], Function]) -> list[Mistake]:
    """Each argument makes an answer from a function that gives the shift for some scores."""
    shifts: list[tuple[str, str, list[Any]]] = [
        ("There is no shift, so exp overflows. Subtract the maximum first.", SHIFT, [lambda F: 0]),
        (
            "The mean is subtracted, which can leave a score large enough to overflow. "
            "Only the maximum makes them all 0 or less.",
            SHIFT,
            [lambda F: F.mean(axis=-1, keepdims=True)],
        ),
        (
            "The minimum is subtracted, which leaves large scores large. Subtract the maximum.",
            SHIFT,
            [lambda F: F.min(axis=-1, keepdims=True)],
        ),
        (
            "The whole batch's maximum is subtracted, so a low row underflows to 0. "
            "Each row needs its own.",
            ROWS,
            [lambda F: F.max()],
        ),
        (
            "The shift is not the maximum itself when the scores are negative, so they all "
            "underflow to 0. Subtract the maximum, whatever its sign.",
            SHIFT,
            [lambda F: row_max(abs(F)), lambda F: np.maximum(0, row_max(F))],
        ),
    ]
    return [
        Mistake(
            says=says, section=section, like=[a(top) for a in after_subtracting for top in tops]
        )
        for says, section, tops in shifts
    ]


def log_of_shares(top: Function) -> Function:
    """Log-probabilities as the log of a softmax, which can underflow."""
    return lambda F: np.log(shares(np.exp(F - top(F))))


def less_log_sum(top: Function) -> Function:
    """Log-probabilities straight from the scores."""
    return lambda F: F - top(F) - np.log(np.exp(F - top(F)).sum(axis=1, keepdims=True))


def log_loss_mistakes(loss_from: Callable[[Function], Function]) -> list[Mistake]:
    """`loss_from` makes an answer from a function that turns scores into log-probabilities."""

    def log_p(F: np.ndarray) -> np.ndarray:
        return less_log_sum(row_max)(F)

    return [
        Mistake(
            says="The log is taken after softmax, whose result can underflow to 0. "
            "Subtract the log-sum-exp from the scores instead.",
            section=FROM_SCORES,
            like=[loss_from(log_of_shares(row_max))],
        ),
        *shift_mistakes(
            lambda top: loss_from(log_of_shares(top)), lambda top: loss_from(less_log_sum(top))
        ),
        Mistake(
            says="Softmax is applied twice: probabilities are treated as scores.",
            section=FROM_SCORES,
            like=[loss_from(lambda F: log_p(np.exp(log_p(F))))],
        ),
        Mistake(
            says="The logarithm is missing: the loss is -log p, not -p.",
            section="03 Why minus the logarithm",
            like=[loss_from(lambda F: np.exp(log_p(F)))],
        ),
        Mistake(
            says="The logarithm has the wrong base. The course uses the natural one, np.log.",
            section="03 Why minus the logarithm",
            like=[loss_from(lambda F, base=base: log_p(F) / np.log(base)) for base in (2, 10)],
        ),
        Mistake(
            says="The shift is applied to only one of the two terms. The true score and the "
            "log-sum-exp must both be shifted, or the maximum added back.",
            section=FROM_SCORES,
            like=[loss_from(lambda F, sign=sign: log_p(F) + sign * row_max(F)) for sign in (1, -1)],
        ),
        Mistake(
            says="Softmax runs along the wrong axis. Each row's classes share one sum.",
            section=ROWS,
            like=[
                loss_from(lambda F: log_p(F.T).T),
                loss_from(lambda F: log_p(F.reshape(1, -1)).reshape(F.shape)),
                loss_from(lambda F: np.log(shares(np.exp(F - row_max(F)), 0))),
                loss_from(lambda F: np.log(shares(np.exp(F - row_max(F)), None))),
            ],
        ),
        Mistake(
            says="keepdims=True is missing, so one value per row is broadcast across the columns.",
            section=ROWS,
            like=[
                loss_from(less_log_sum(lambda F: F.max(axis=1))),
                loss_from(lambda F: np.log(shares(np.exp(F - row_max(F)), 1, keepdims=False))),
            ],
        ),
        CEILING,
        OUT_OF_RANGE,
    ]


def linear_mistakes(right: Function) -> list[Mistake]:
    """The slips that both `softmax_loss` and `svm_loss` invite."""

    def with_loss(change: Function) -> Function:
        """`change(J, W, reg, N)` gives the objective from the mean loss J."""
        return lambda W, X, y, reg: (
            change(right(W, X, y, 0.0)[0], W, reg, len(X)),
            right(W, X, y, reg)[1],
        )

    def with_gradient(change: Function) -> Function:
        """`change(dW, dR, N, K)` gives the gradient from the mean loss's and the penalty's."""

        def answer(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
            dW = right(W, X, y, 0.0)[1]
            return right(W, X, y, reg)[0], change(dW, 2 * reg * W, len(X), W.shape[1])

        return answer

    return [
        Mistake(
            says="The penalty is missing from the loss.",
            section=BATCH,
            like=[with_loss(lambda J, W, reg, N: J)],
        ),
        Mistake(
            says="The penalty is missing from the gradient.",
            section=WEIGHTS,
            like=[with_gradient(lambda dW, dR, N, K: dW)],
        ),
        Mistake(
            says="The penalty is off by a factor of 2: it is reg * sum(W**2), with gradient "
            "2 * reg * W.",
            section=WEIGHTS,
            like=[
                with_loss(lambda J, W, reg, N: J + reg * np.sum(W**2) / 2),
                with_loss(lambda J, W, reg, N: J + reg * np.sum(W**2) * 2),
                with_gradient(lambda dW, dR, N, K: dW + dR / 2),
            ],
        ),
        Mistake(
            says="The penalty is not reg times the sum of the squared weights, np.sum(W**2).",
            section=BATCH,
            like=[
                with_loss(lambda J, W, reg, N: J + reg * np.mean(W**2)),
                with_loss(lambda J, W, reg, N: J + reg * np.sum(W) ** 2),
                with_loss(lambda J, W, reg, N: J + reg * np.sum(abs(W))),
                with_loss(lambda J, W, reg, N: J + reg * np.linalg.norm(W)),
                with_loss(lambda J, W, reg, N: J + reg * np.linalg.norm(W, 2) ** 2),
            ],
        ),
        Mistake(
            says="The penalty, or its gradient, is divided by N. Add it after taking the mean.",
            section=BATCH,
            like=[
                with_loss(lambda J, W, reg, N: J + reg * np.sum(W**2) / N),
                with_gradient(lambda dW, dR, N, K: dW + dR / N),
            ],
        ),
        Mistake(
            says="A sum stands where the mean should: divide both the loss and the gradient by N.",
            section=BATCH,
            like=[
                with_loss(lambda J, W, reg, N: N * J + reg * np.sum(W**2)),
                with_gradient(lambda dW, dR, N, K: N * dW + dR),
            ],
        ),
        Mistake(
            says="The divisor is not N, the number of examples. Sum over the classes, and "
            "average over the examples only.",
            section=BATCH,
            like=[
                with_loss(lambda J, W, reg, N: J / W.shape[1] + reg * np.sum(W**2)),
                with_loss(lambda J, W, reg, N: J * N / W.shape[1] + reg * np.sum(W**2)),
                with_loss(lambda J, W, reg, N: J * N / len(W) + reg * np.sum(W**2)),
                with_gradient(lambda dW, dR, N, K: dW / K + dR),
                with_gradient(lambda dW, dR, N, K: dW * N / K + dR),
                with_gradient(lambda dW, dR, N, K: dW / N + dR),
            ],
        ),
        Mistake(
            says="The gradient is transposed: dW has the shape of W, (D, K).",
            section=WEIGHTS,
            like=[
                with_gradient(lambda dW, dR, N, K: (dW + dR).T),
                with_gradient(lambda dW, dR, N, K: dW.T + dR),
            ],
        ),
        Mistake(
            says="A sign is wrong, in the loss or in the gradient.",
            section=WEIGHTS,
            like=[
                with_loss(lambda J, W, reg, N: -J + reg * np.sum(W**2)),
                with_gradient(lambda dW, dR, N, K: -dW + dR),
                with_gradient(lambda dW, dR, N, K: dW - dR),
                with_gradient(lambda dW, dR, N, K: -dW - dR),
            ],
        ),
        Mistake(
            says="The results are in the wrong order: return the objective, then its gradient.",
            section=WEIGHTS,
            like=[lambda *case: right(*case)[::-1]],
        ),
    ]
