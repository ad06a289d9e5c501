"""The mistakes that feedback can name, by task. Each is told by behaving like a function."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from ...checker.exercise import Function, Mistake
from ...checker.mistakes import (
    BATCH,
    FROM_SCORES,
    ROWS,
    SHIFT,
    WEIGHTS,
    linear_mistakes,
    log_loss_mistakes,
    picked,
    shares,
)
from ...maths.gradients import softmax_loss, svm_loss
from ...maths.losses import cross_entropy
from ...maths.probabilities import log_softmax, softmax
from . import expected as right

CONFIDENT, HINGE = "02 Confident predictions", "05 The hinge loss"
DESCENT, SEARCH = "06 Minibatch gradient descent", "06 Search for the settings"
LEARNED = "06 What the model learned"


def known(says: str, section: str, *like: Function) -> Mistake:
    return Mistake(says=says, section=section, like=like)


def of_a_mean(loss: Function) -> list[Mistake]:
    """For a loss whose first argument has a row for each example."""
    return [
        known(
            "This is the sum over the batch, not the mean.",
            BATCH,
            lambda F, *a: len(F) * loss(F, *a),
        ),
        known(
            "The mean runs over the classes too. Divide by N alone.",
            BATCH,
            lambda F, *a: loss(F, *a) / F.shape[1],
        ),
        known("The sign is wrong.", "03 Why minus the logarithm", lambda *a: -loss(*a)),
    ]


def of_a_linear_loss(loss: Function) -> list[Mistake]:
    """The lessons' slips, for a loss that has one more setting after `reg`."""

    def slips(setting: Any) -> list[Mistake]:
        return linear_mistakes(lambda *case: loss(*case, setting))

    return [
        known(
            slip.says,
            slip.section,
            *(lambda *a, i=i, j=j: slips(a[-1])[i].like[j](*a[:-1]) for j in range(len(slip.like))),
        )
        for i, slip in enumerate(slips(None))
    ]


def segments(powers: Array, owners: Array) -> Array:
    return powers / np.bincount(owners, powers)[owners]


def ranking_from(p: Array, order: Array) -> float:
    worst_first = np.take_along_axis(p, order, axis=1)[:, ::-1]
    return -np.log(worst_first / worst_first.cumsum(axis=1)).sum(axis=1).mean()


def focal_from(log_p: Function) -> Function:
    def loss(F: Array, y: Array, gamma: float) -> float:
        true = picked(log_p(F), y)
        return -np.mean((1 - np.exp(true)) ** gamma * true)

    return loss


def with_true_class(loss: Function, term: Function) -> Function:
    return lambda *case: (loss(*case)[0] + term(case[-1]), loss(*case)[1])


def z_loss_with(change: Function) -> Function:
    """`change(result, plain, N)` gets the right result, and the one for alpha = 0."""
    return lambda W, b, X, y, alpha: tuple(
        change(full, plain, len(X))
        for full, plain in zip(
            right.z_loss(W, b, X, y, alpha), right.z_loss(W, b, X, y, 0), strict=True
        )
    )


def descent_with(clip: Function, first: int = 1) -> Function:
    """`first` is the first of the weights that the average takes in."""

    def descend(W: Array, X: Array, y: Array, batches: Any, step_size: float, limit: float) -> Any:
        path = [W]
        for rows in batches:
            dW = softmax_loss(path[-1], X[rows], y[rows], 0)[1]
            path.append(path[-1] - step_size * clip(dW, limit))
        return path[-1], np.mean(path[first:], axis=0)

    return descend


def f1_of(labels: Array, predicted: Array, classes: Any) -> Array:
    actual, claimed = labels == np.c_[classes], predicted == np.c_[classes]
    return 2 * (actual & claimed).sum(1) / np.maximum(1, actual.sum(1) + claimed.sum(1))


LOST_DIGITS = Mistake(
    says="A tiny loss loses its digits in a subtraction, such as 1 - p or the difference of two "
    "log-sum-exps. Write it as log(1 + something small), for np.log1p or np.logaddexp.",
    section=CONFIDENT,
    sign=lambda e: abs(e.got - e.expected) < 1e-14,
)
TRUE_CLASS = "The true class is counted among its own rivals. Leave its term out."

MISTAKES: dict[str, list[Mistake]] = {
    "segment_softmax": [
        known(
            "There is no shift, so exp overflows. Subtract each query's maximum first.",
            SHIFT,
            lambda f, owners: segments(np.exp(f), owners),
        ),
        known(
            "One maximum serves all the queries, so a low query underflows to 0 / 0. "
            "Each needs its own.",
            ROWS,
            lambda f, owners: segments(np.exp(f - f.max()), owners),
        ),
        known("All the queries share one sum. Each needs its own.", ROWS, lambda f, _: softmax(f)),
    ],
    "complement_loss": [
        *of_a_mean(right.complement_loss),
        known("This is -log p, not -log(1 - p).", FROM_SCORES, cross_entropy),
        known(
            "When the ruled-out class is far ahead, 1 - p rounds to 0, or exp overflows, before "
            "the log is taken. Work from the log-sum-exp of the other classes' scores.",
            "02 Log-sum-exp",
            lambda F, y: -np.log(1 - picked(softmax(F), y)).mean(),
            lambda F, y: -np.log1p(-picked(softmax(F), y)).mean(),
            lambda F, y: -np.log(1 - picked(shares(np.exp(F)), y)).mean(),
        ),
        LOST_DIGITS,
    ],
    "ranking_loss": [
        *of_a_mean(right.ranking_loss),
        known(
            "The order is read from the worst class to the best.",
            "03 Maximum likelihood",
            lambda F, order: right.ranking_loss(F, order[:, ::-1]),
        ),
        known(
            "`order` is read as each class's place. It lists the classes, from the best down.",
            "03 Maximum likelihood",
            lambda F, order: right.ranking_loss(F, order.argsort()),
        ),
        known(
            "Every choice is made from all the classes. Those already chosen must leave the sum.",
            "03 Maximum likelihood",
            lambda F, _: -log_softmax(F).sum(axis=1).mean(),
        ),
        known(
            "The row is shifted once or not at all, so the classes that are left can all round "
            "to 0. Each choice needs a log-sum-exp of its own.",
            "02 Log-sum-exp",
            lambda F, order: ranking_from(softmax(F), order),
            lambda F, order: ranking_from(np.exp(F), order),
        ),
    ],
    "focal_loss": [
        *of_a_mean(right.focal_loss),
        known(
            "1 - p or log p has no digits left once p rounds to 1. Use -np.expm1(log p), with a "
            "log p that has kept its own.",
            CONFIDENT,
            focal_from(log_softmax),
        ),
        known(
            "`gamma` is not used as the exponent.",
            FROM_SCORES,
            *(lambda F, y, _, power=power: right.focal_loss(F, y, power) for power in (0, 1, 2)),
        ),
        *(
            m
            for m in log_loss_mistakes(focal_from)
            if m.like and m.section in (SHIFT, ROWS, FROM_SCORES)
        ),
    ],
    "group_log_probabilities": [
        known(
            "The probabilities are added before the log, and a whole group's can round to 0. Take "
            "the log-sum-exp of the group's own scores, shifted by the group's own maximum.",
            "02 Log-sum-exp",
            lambda F, groups: np.log(softmax(F) @ np.eye(groups.max() + 1)[groups]),
        ),
        known(
            "The logarithms are added, which multiplies the probabilities. Use log-sum-exp.",
            "02 Log-sum-exp",
            lambda F, groups: log_softmax(F) @ np.eye(groups.max() + 1)[groups],
        ),
        known(
            "The log-sum-exp of the whole row is not subtracted, so the groups do not sum to 1.",
            "02 Log-sum-exp",
            lambda F, groups: (
                right.group_log_probabilities(F, groups) + np.c_[np.logaddexp.reduce(F, axis=1)]
            ),
        ),
    ],
    "costly_loss": [
        *of_a_linear_loss(right.costly_loss),
        known(
            "The costs are transposed. Row y has the costs when the truth is y.",
            WEIGHTS,
            lambda W, X, y, reg, costs: right.costly_loss(W, X, y, reg, costs.T),
        ),
        known("The costs are left out of the softmax.", WEIGHTS, lambda *a: softmax_loss(*a[:-1])),
    ],
    "capped_hinge_loss": [
        *of_a_linear_loss(right.capped_hinge_loss),
        known(TRUE_CLASS, HINGE, with_true_class(right.capped_hinge_loss, lambda cap: min(cap, 1))),
        known(
            "The cap is ignored. A term that has reached it is flat, so its slope is 0.",
            HINGE,
            lambda *case: svm_loss(*case[:-1]),
        ),
        known(
            "A term that is exactly at the cap still pulls. Its slope should be 0.",
            HINGE,
            lambda W, X, y, reg, cap: right.capped_hinge_loss(W, X, y, reg, cap + 1e-12),
        ),
    ],
    "squared_hinge_loss": [
        *of_a_linear_loss(right.squared_hinge_loss),
        known(TRUE_CLASS, HINGE, with_true_class(right.squared_hinge_loss, np.square)),
        known(
            "The margin is fixed at 1.",
            HINGE,
            lambda W, X, y, reg, _: right.squared_hinge_loss(W, X, y, reg, 1),
        ),
        known(
            "The slope of a square is twice its base, and the 2 is missing.",
            WEIGHTS,
            lambda W, X, y, reg, margin: (
                right.squared_hinge_loss(W, X, y, reg, margin)[0],
                right.squared_hinge_loss(W, X, y, 2 * reg, margin)[1] / 2,
            ),
        ),
    ],
    "z_loss": [
        known("The penalty on log Z is left out.", WEIGHTS, z_loss_with(lambda _, plain, N: plain)),
        known(
            "The penalty's part is halved. The slope of a square has a factor of 2.",
            WEIGHTS,
            z_loss_with(lambda full, plain, N: (full + plain) / 2),
        ),
        known(
            "A sum stands where the mean should.", BATCH, z_loss_with(lambda full, _, N: N * full)
        ),
        known(
            "It is divided by N twice, as by a mean of what is already divided.",
            BATCH,
            z_loss_with(lambda full, _, N: full / N),
        ),
    ],
    "temperature_slope": [
        *of_a_mean(right.temperature_slope),
        known(
            "The chain rule has the wrong power of T. The slope of f / T is -f / T**2.",
            "04 The gradient of the loss",
            *(lambda F, y, T, n=n: T**n * right.temperature_slope(F, y, T) for n in (-1, 1, 2)),
        ),
    ],
    "clipped_descent": [
        known("The gradient is never clipped.", DESCENT, descent_with(lambda dW, limit: dW)),
        known(
            "Each entry is clipped by itself, which turns the gradient. Scale it as a whole.",
            DESCENT,
            descent_with(lambda dW, limit: dW.clip(-limit, limit)),
        ),
        known(
            "Every gradient is scaled to the limit. One that is shorter must stay as it is.",
            DESCENT,
            descent_with(lambda dW, limit: dW * limit / np.linalg.norm(dW)),
        ),
        known(
            "The starting weights are counted in the average.",
            DESCENT,
            descent_with(lambda dW, limit: dW / max(1, np.linalg.norm(dW) / limit), first=0),
        ),
    ],
    "best_epoch": [
        known("It looks at losses after the stop.", SEARCH, lambda losses, _: np.argmin(losses)),
        known("It waits one epoch too long.", SEARCH, lambda L, n: right.best_epoch(L, n + 1)),
        known("It stops one epoch too soon.", SEARCH, lambda L, n: right.best_epoch(L, n - 1)),
        known(
            "A tie is taken to beat the best loss.",
            SEARCH,
            lambda L, n: right.best_epoch([loss - 1e-12 * i for i, loss in enumerate(L)], n),
        ),
    ],
    "select": [
        known(
            "The runs are compared by accuracy, not by cross-entropy.",
            SEARCH,
            lambda runs, X, y: np.argmax([np.mean((X @ W).argmax(1) == y) for W in runs]),
        ),
        known(
            "A run that diverged can win. np.argmin picks a NaN, and a loss can be finite although "
            "a weight is not. Check the weights themselves with np.isfinite.",
            SEARCH,
            lambda runs, X, y: np.argmin([cross_entropy(X @ W, y) for W in runs]),
        ),
    ],
    "macro_f1": [
        known(
            "This is the accuracy, which common classes dominate.",
            LEARNED,
            lambda y, p: np.mean(y == p),
        ),
        known(
            "A class that is only predicted is left out of the mean.",
            LEARNED,
            lambda y, p: f1_of(y, p, np.unique(y)).mean(),
        ),
        known(
            "A class that occurs in neither array is counted in the mean.",
            LEARNED,
            lambda y, p: f1_of(y, p, np.arange(max(y.max(), p.max()) + 1)).mean(),
        ),
    ],
}
