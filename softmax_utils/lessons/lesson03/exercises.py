import numpy as np
from numpy.random import Generator

from ...checker.exercise import Case, Exercise, Function, Mistake
from ...checker.mistakes import BATCH, FROM_SCORES, TIED_MAXIMA, log_loss_mistakes, one_hot, picked
from ...checker.rules import NO_LOOP, NUMPY_ALONE
from ...maths.probabilities import log_softmax, softmax
from ..shared.cases import awkward_labelled, floats, normal, ordinary_labelled, shapes

KL, SOFT = "03 Entropy, cross-entropy and KL divergence", "03 One-hot and soft targets"
MINUS_LOG = "03 Why minus the logarithm"


def cross_entropy(scores: np.ndarray, labels: np.ndarray) -> float:
    shifted = scores - scores.max(axis=1, keepdims=True)
    log_sums = np.log(np.exp(shifted).sum(axis=1))  # each sum is at least 1
    true_scores = shifted[np.arange(len(labels)), labels]
    return np.mean(log_sums - true_scores)


CROSS_ENTROPY = Exercise(
    solution=cross_entropy,
    explanation="Each row's loss is its log-sum-exp less its true score. Shifting the row changes "
    "both by the same amount. No probability is ever formed, so none can round to 0.",
    hints=[
        "Use L = -f_y + log(sum(exp(f))), with each row shifted by its own maximum.",
        "scores[np.arange(N), labels] picks each row's true score.",
    ],
    ordinary=ordinary_labelled,
    awkward=awkward_labelled,
    rules=[NUMPY_ALONE, NO_LOOP],
    mistakes=[
        *log_loss_mistakes(lambda log_p: lambda F, y: -picked(log_p(F), y).mean()),
        Mistake(
            says="Indexing with [:, labels] picks whole columns. Use [np.arange(N), labels].",
            section=BATCH,
            like=[lambda F, y: -log_softmax(F)[:, y].mean()],
        ),
        Mistake(
            says="K is read from the labels, which need not include every class.",
            section=BATCH,
            like=[lambda F, y: _against(np.eye(y.max() + 1)[y], F)],
        ),
        Mistake(
            says="The row is shifted by its true score, which overflows when a rival is far ahead. "
            "Shift it by its maximum.",
            section=FROM_SCORES,
            like=[lambda F, y: np.log(np.exp(F - picked(F, y)[:, None]).sum(1)).mean()],
        ),
        Mistake(
            says="The minus sign is lost: log p is negative, and the loss is -log p.",
            section=MINUS_LOG,
            like=[lambda F, y: -cross_entropy(F, y)],
        ),
        Mistake(
            says="This is the sum over the batch, not the mean.",
            section=BATCH,
            like=[lambda F, y: len(y) * cross_entropy(F, y)],
        ),
        Mistake(
            says="The mean runs over the classes too. Divide by N alone.",
            section=BATCH,
            like=[lambda F, y: cross_entropy(F, y) / F.shape[1]],
        ),
        Mistake(
            says="The mean is taken before the log. Take each example's loss first.",
            section=BATCH,
            like=[lambda F, y: -np.log(picked(softmax(F), y).mean())],
        ),
        Mistake(
            says="This scores the predicted class, not the true one.",
            section=FROM_SCORES,
            like=[lambda F, y: cross_entropy(F, F.argmax(1))],
        ),
        TIED_MAXIMA,
    ],
)


def kl_divergence(q: np.ndarray, p: np.ndarray) -> float:
    possible = q > 0  # the other classes add 0, but NumPy would make them NaN
    return np.sum(q[possible] * np.log(q[possible] / p[possible]))


def _kl_with_bugs(q: np.ndarray, p: np.ndarray) -> float:
    return np.sum(q * np.log(p / q))


def _awkward_distributions(rng: Generator) -> list[Case]:
    rows = [[1, 0], [0.5, 0.5], [0, 1], softmax([0, 100]), softmax([600, 0])]
    cases = [(floats(q), floats(p)) for q in rows for p in rows]
    for K in (3, 3, 4, 6, 9):
        f, g = normal(rng, 2, K)
        allowed = rng.permutation(K) > 0
        q, p = softmax(f, where=allowed), softmax(g, where=allowed)
        cases += [(q, softmax(g)), (q, p), (softmax(f), p), (softmax(8 * f), softmax(20 * g))]
    return cases


KL_DIVERGENCE = Exercise(
    solution=kl_divergence,
    starter=_kl_with_bugs,
    explanation="The ratio is q / p, which makes the result positive. A class with q = 0 never "
    "occurs and adds nothing, but 0 * log(0) is NaN in floating point, so such classes are left "
    "out. If p = 0 for a class that does occur, NumPy warns and gives inf, which is right.",
    hints=[
        "A divergence is never negative. Is this one?",
        "What does a class with q = 0 add on paper, and what does NumPy make of it?",
    ],
    ordinary=lambda rng: (
        [(floats([0.5, 0.5]), floats([0.2, 0.8]))]
        + [(softmax(normal(rng, K) / 2), softmax(normal(rng, K) / 2)) for _, K in shapes(rng)]
    ),
    awkward=_awkward_distributions,
    mistakes=[
        Mistake(
            says="The ratio is upside down, which flips the sign.", section=KL, like=[_kl_with_bugs]
        ),
        Mistake(
            says="q and p are swapped, and KL is not symmetric.",
            section=KL,
            like=[lambda q, p: kl_divergence(p, q), lambda q, p: -kl_divergence(p, q)],
        ),
        Mistake(
            says="This is the cross-entropy. Subtract the entropy of q to get the divergence.",
            section=KL,
            like=[lambda q, p: -np.sum(q * np.log(p))],
        ),
        Mistake(
            says="The logarithm has the wrong base. The course uses the natural one, np.log.",
            section=KL,
            like=[
                lambda q, p: kl_divergence(q, p) / np.log(2),
                lambda q, p: kl_divergence(q, p) / np.log(10),
            ],
        ),
        Mistake(
            says="The terms are averaged. q already weights them, so add them up.",
            section=KL,
            like=[lambda q, p: kl_divergence(q, p) / len(q)],
        ),
        Mistake(
            says="Each term's sign matters: some are negative, though their sum never is.",
            section=KL,
            like=[lambda q, p: np.sum(abs(q * np.log(q / p)))],
        ),
        Mistake(
            says="A class with q = 0 gives 0 * log(0) = NaN, but should add 0.",
            section=KL,
            sign=lambda e: (
                e.subtle
                and np.isnan(e.got)
                and np.any(e.arguments[0] == 0)
                and np.all(e.arguments[1] > 0)
            ),
        ),
        Mistake(
            says="A class with q = 0 and p = 0 gives NaN, from 0 * inf or 0 / 0. Leave such a "
            "class out before you divide or multiply.",
            section=KL,
            sign=lambda e: (
                e.subtle and np.isnan(e.got) and np.any(e.arguments[0] + e.arguments[1] == 0)
            ),
        ),
        Mistake(
            says="Where p = 0 and q > 0, the divergence is inf. Leave out only the classes with "
            "q = 0, and add no epsilon or clip.",
            section=KL,
            sign=lambda e: e.subtle and np.isinf(e.expected),
        ),
        Mistake(
            says="A tiny probability is changed by an epsilon or a clip, or taken for 0. "
            "Only an exact q = 0 needs special care.",
            section=KL,
            sign=lambda e: e.subtle and any(np.any((d > 0) & (d < 1e-8)) for d in e.arguments),
        ),
        Mistake(
            says="A class with q = 0 adds 0 whatever p is, even if p is 0 too.",
            section=KL,
            sign=lambda e: e.subtle and np.isinf(e.got) and np.any(e.arguments[0] == 0),
        ),
    ],
)


def smoothed_loss(scores: np.ndarray, labels: np.ndarray, alpha: float) -> float:
    shifted = scores - scores.max(axis=1, keepdims=True)
    surprise = np.log(np.exp(shifted).sum(axis=1, keepdims=True)) - shifted  # -log p, (N, K)
    usual = surprise[np.arange(len(labels)), labels].mean()  # against the one-hot target
    even = surprise.mean()  # against 1/K for every class
    return (1 - alpha) * usual + alpha * even


def _against(targets: np.ndarray, F: np.ndarray, log_p: Function = log_softmax) -> float:
    return -np.sum(targets * log_p(F)) / len(F)


def _with_targets(true: Function, other: Function, log_p: Function = log_softmax) -> Function:
    """The loss when `true(alpha, K)` and `other(alpha, K)` give the targets."""

    def answer(F: np.ndarray, y: np.ndarray, alpha: float) -> float:
        K, is_true = F.shape[1], one_hot(F, y)
        return _against(is_true * true(alpha, K) + (1 - is_true) * other(alpha, K), F, log_p)

    return answer


SMOOTHED_LOSS = Exercise(
    solution=smoothed_loss,
    explanation="Cross-entropy is linear in its target. So the loss for a blend of two targets is "
    "the same blend of two losses: the usual one, and the mean of -log p over all the classes.",
    hints=[
        "The target is (1 - alpha) * one_hot + alpha / K. Put it into -sum(q * log p).",
        "The sum splits in two. You need log p for every class, computed from the scores.",
    ],
    ordinary=lambda rng: [(*c, round(rng.uniform(0.05, 0.9), 2)) for c in ordinary_labelled(rng)],
    awkward=lambda rng: [
        *((*case, 0.1) for case in awkward_labelled(rng)),
        *((*case, alpha) for case in awkward_labelled(rng)[::7] for alpha in (0.0, 1e-3, 1.0)),
    ],
    mistakes=[
        *log_loss_mistakes(
            lambda log_p: _with_targets(lambda a, K: 1 - a + a / K, lambda a, K: a / K, log_p)
        ),
        Mistake(
            says="alpha is spread over the wrong classes only; here all K classes share it.",
            section=SOFT,
            like=[_with_targets(lambda a, K: 1 - a, lambda a, K: a / (K - 1))],
        ),
        Mistake(
            says="The true class gets only 1 - alpha. It gets its alpha / K as well.",
            section=SOFT,
            like=[_with_targets(lambda a, K: 1 - a, lambda a, K: a / K)],
        ),
        Mistake(
            says="Every class gets all of alpha, not alpha / K, so the targets sum to more than 1.",
            section=SOFT,
            like=[
                _with_targets(lambda a, K: 1, lambda a, K: a),
                _with_targets(lambda a, K: 1 - a, lambda a, K: a),
            ],
        ),
        Mistake(
            says="The one-hot part is not scaled by 1 - alpha, so the targets sum to more than 1.",
            section=SOFT,
            like=[_with_targets(lambda a, K: 1 + a / K, lambda a, K: a / K)],
        ),
        Mistake(
            says="The even part is missing or wrong. It is alpha times the mean of -log p over "
            "the K classes, and so depends on the scores.",
            section=SOFT,
            like=[
                _with_targets(lambda a, K: 1 - a, lambda a, K: 0),
                _with_targets(lambda a, K: 1 - a + a / K, lambda a, K: 0),
                _with_targets(lambda a, K: 1 - a + a / K**2, lambda a, K: a / K**2),
                lambda F, y, a: (1 - a) * cross_entropy(F, y) + a / F.shape[1],
                lambda F, y, a: (1 - a) * cross_entropy(F, y) + a * np.log(F.shape[1]),
            ],
        ),
        Mistake(
            says="alpha and 1 - alpha are swapped.",
            section=SOFT,
            like=[lambda F, y, a: smoothed_loss(F, y, 1 - a)],
        ),
        Mistake(
            says="alpha has no effect.", section=SOFT, like=[lambda F, y, a: cross_entropy(F, y)]
        ),
        Mistake(
            says="K is read from the labels, which need not include every class.",
            section=SOFT,
            like=[lambda F, y, a: _against((1 - a) * one_hot(F, y) + a / (y.max() + 1), F)],
        ),
        Mistake(
            says="Indexing with [:, labels] picks whole columns. Use [np.arange(N), labels].",
            section=BATCH,
            like=[lambda F, y, a: _against((1 - a) * one_hot(F, y).max(0) + a / F.shape[1], F)],
        ),
    ],
)
