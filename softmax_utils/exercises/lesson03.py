"""Exercises on the log-loss."""

from functools import partial

import numpy as np

from ..probabilities import log_softmax, softmax
from .cases import SHAPES, floats, labelled_cases, normal
from .exercise import Exercise, Function, Mistake
from .shared_mistakes import batch_softmax


def cross_entropy(scores: np.ndarray, labels: np.ndarray) -> float:
    shifted = scores - scores.max(axis=1, keepdims=True)
    true_scores = shifted[np.arange(len(labels)), labels]
    return np.mean(np.log(np.exp(shifted).sum(axis=1)) - true_scores)


def _from_probabilities(P: np.ndarray, labels: np.ndarray) -> float:
    return -np.log(P[np.arange(len(labels)), labels]).mean()


def _with_epsilon(guard: np.ufunc, epsilon: float, scores: np.ndarray, labels: np.ndarray) -> float:
    return _from_probabilities(guard(softmax(scores), epsilon), labels)


def _fit_epsilon(answer: Function) -> list[Function]:
    epsilon = np.exp(-answer(floats([[0, 800]]), np.array([0])))
    return [
        partial(_with_epsilon, guard, epsilon)
        for guard in (np.add, np.maximum)
        if 0 < epsilon < 0.01
    ]


def _shifted_by(top: float, scores: np.ndarray, labels: np.ndarray) -> float:
    return np.mean(
        top + np.log(np.exp(scores - top).sum(1)) - scores[np.arange(len(labels)), labels]
    )


def kl_divergence(q: np.ndarray, p: np.ndarray) -> float:
    possible = q > 0
    return np.sum(q[possible] * np.log(q[possible] / p[possible]))


def _kl_with_bugs(q: np.ndarray, p: np.ndarray) -> float:
    return np.sum(q * np.log(p / q))


def smoothed_loss(scores: np.ndarray, labels: np.ndarray, alpha: float) -> float:
    shifted = scores - scores.max(axis=1, keepdims=True)
    surprise = np.log(np.exp(shifted).sum(axis=1, keepdims=True)) - shifted
    return (1 - alpha) * surprise[np.arange(len(labels)), labels].mean() + alpha * surprise.mean()


FROM_SCORES, SOFT = "03 Compute it from the scores", "03 Entropy, cross-entropy and KL divergence"
EXERCISES = [
    Exercise(
        cross_entropy,
        "Each row's loss is its log-sum-exp less its true score. Shifting the row changes both by "
        "the same amount. No probability is ever formed, so none can round to 0.",
        [
            "Use L = -f_y + log(sum(exp(f))), with each row shifted by its own maximum.",
            "scores[np.arange(N), labels] picks each row's true score.",
        ],
        labelled_cases,
        [
            Mistake(
                "There is no shift, so exp overflows.",
                "02 Subtract the maximum",
                partial(_shifted_by, 0),
                lambda F, y: _from_probabilities(batch_softmax(F, 0), y),
            ),
            Mistake(
                "The whole batch's maximum is subtracted instead of each row's.",
                "02 One maximum for each row",
                lambda F, y: _shifted_by(F.max(), F, y),
                lambda F, y: _from_probabilities(batch_softmax(F, F.max()), y),
            ),
            Mistake(
                "The log is taken after softmax, whose result can underflow to 0.",
                FROM_SCORES,
                lambda F, y: _from_probabilities(softmax(F), y),
            ),
            Mistake(
                "An epsilon or a clip inside the log puts a ceiling on the loss.",
                FROM_SCORES,
                partial(_with_epsilon, np.add, 1e-12),
                partial(_with_epsilon, np.maximum, 1e-7),
                fit=_fit_epsilon,
            ),
            Mistake(
                "Indexing with [:, labels] picks whole columns. Use [np.arange(N), labels].",
                "03 The batch and the penalty",
                lambda F, y: -log_softmax(F)[:, y].mean(),
            ),
            Mistake(
                "Softmax is applied twice: probabilities are treated as scores.",
                FROM_SCORES,
                lambda F, y: cross_entropy(softmax(F), y),
            ),
            Mistake(
                "The minus sign is lost: log p is negative, and the loss is -log p.",
                "03 Why minus the logarithm",
                lambda F, y: -cross_entropy(F, y),
                lambda F, y: -_from_probabilities(softmax(F), y),
            ),
            Mistake(
                "This is the sum over the batch, not the mean.",
                "03 The batch and the penalty",
                lambda F, y: len(y) * cross_entropy(F, y),
                lambda F, y: len(y) * _from_probabilities(softmax(F), y),
            ),
        ],
    ),
    Exercise(
        kl_divergence,
        "The ratio is q / p, which makes the result positive. A class with q = 0 never occurs and "
        "adds nothing, but 0 * log(0) is NaN in floating point, so such classes are left out.",
        [
            "A divergence is never negative. Is this one?",
            "What does a class with q = 0 add on paper, and what does NumPy make of it?",
        ],
        lambda rng: (
            [(softmax(normal(rng, K)), softmax(normal(rng, K))) for _, K in SHAPES]
            + [(floats(q), floats([0.5, 0.5, 0])) for q in ([1, 0, 0], [0.2, 0.8, 0])]
        ),
        [
            Mistake(
                "The ratio is upside down, which flips the sign.",
                SOFT,
                _kl_with_bugs,
                lambda q, p: -kl_divergence(q, p),
            ),
            Mistake(
                "A class with q = 0 gives 0 * log(0) = NaN, but should add 0.",
                SOFT,
                lambda q, p: np.sum(q * np.log(q / p)),
            ),
            Mistake(
                "q and p are swapped, and KL is not symmetric.",
                SOFT,
                lambda q, p: kl_divergence(p, q),
            ),
        ],
        starter=_kl_with_bugs,
    ),
    Exercise(
        smoothed_loss,
        "Cross-entropy is linear in its target. So the loss for a blend of two targets is the same "
        "blend of two losses: the usual one, and the mean of -log p over all the classes.",
        [
            "The target is (1 - alpha) * one_hot + alpha / K. Put it into -sum(q * log p).",
            "The sum splits in two. You need log p for every class, computed from the scores.",
        ],
        lambda rng: [(*case, alpha) for case in labelled_cases(rng) for alpha in (0.1, 0.6, 0.0)],
        [
            Mistake(
                "alpha is spread over the wrong classes only; here all K classes share it.",
                SOFT,
                lambda F, y, a: smoothed_loss(F, y, a * F.shape[1] / (F.shape[1] - 1)),
            ),
            Mistake("alpha has no effect.", SOFT, lambda F, y, a: smoothed_loss(F, y, 0)),
        ],
    ),
]
