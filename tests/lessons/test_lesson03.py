import math

import numpy as np
import scipy.special

import softmax_utils as su
from tests.helpers.examples import (
    a,
    b,
    x,
    xy,
)
from tests.helpers.lessons import Run
from tests.helpers.mutants import guarded

FIGURES = {
    "negative_log": (
        ([0.5],),
        {
            r"0 $p_y$|$-\log p_y$": lambda p: -np.log(p),
            r"0 value|$\log p_y$": np.log,
            "0 |dots": [[0.5, np.log(2)]],
        },
    ),
    "likelihood": (
        (x, a, b),
        {"0 likelihood|line": xy(x, a), "1 mean loss|line": xy(x, b), "1 |dots": [[3, 0.2]]},
    ),
    "entropy_and_divergence": (
        (a, x, 0.5),
        {
            "0 nats|cross-entropy H$(q, p)$": xy(a, x),
            "0 |KL divergence": [0.5, 3],
            "0 |entropy H$(q)$": [0, 0.5],
        },
    ),
    "epsilon_ceiling": (
        (x, a, b),
        {"0 loss|from scores": xy(x, a), "0 |with an epsilon": xy(x, b)},
    ),
    "penalty": (
        (x, b, a),
        {"0 factor|objective $J$": xy(x, a + b), "0 |mean loss": xy(x, b), "0 |penalty": xy(x, a)},
    ),
}
FRAMES = [
    ("true_class_score", {"score": -8}, "target 1.00 probability 0.0002, loss 8.6933"),
    ("true_class_score", {"score": 8, "target": 0.5}, "loss 4.0007"),
]
EQUIVALENT = {
    "cross_entropy": guarded("np.exp(shifted).sum(axis=1)"),
    "kl_divergence": [*guarded("q[possible] / p[possible]"), "q != 0"],  # a tiny ratio has a tiny q
    "smoothed_loss": guarded("np.exp(shifted).sum(axis=1, keepdims=True)"),
}


def test_what_the_prose_claims():
    run = Run(3).to("bag, belief")
    assert run.bag @ [1, 2, 3, 3] == run.bag @ -np.log2(run.bag) == 1.75
    assert run.bag @ [3, 3, 2, 1] == run.bag @ -np.log2(run.belief) > 2
    run.to("plots.penalty")
    assert ((run.X @ run.W).argmax(axis=1) == run.y).all() and (np.diff(run.losses) < 0).all()
    run.to("first_loss")
    assert abs(run.first_loss - np.log(run.K)) < 0.01


# Answers to the exercises, by a model that saw only the tasks.


def cross_entropy__wrong_log_of_softmax(scores, labels):
    e = np.exp(scores - scores.max(axis=1, keepdims=True))
    P = e / e.sum(axis=1, keepdims=True)
    return -np.log(P[np.arange(len(labels)), labels]).mean()


def cross_entropy__wrong_sum(scores, labels):
    z = scores - scores.max(axis=1, keepdims=True)
    return np.sum(np.log(np.exp(z).sum(axis=1)) - z[np.arange(len(z)), labels])


def cross_entropy__wrong_colon_index(scores, labels):
    z = scores - scores.max(axis=1, keepdims=True)
    return np.mean(np.log(np.exp(z).sum(axis=1)) - z[:, labels])


def cross_entropy__wrong_unshifted_true_score(scores, labels):
    z = scores - scores.max(axis=1, keepdims=True)
    return np.mean(np.log(np.exp(z).sum(axis=1)) - scores[np.arange(len(z)), labels])


def cross_entropy__wrong_comprehension(scores, labels):
    return np.mean([np.logaddexp.reduce(row - row[k]) for row, k in zip(scores, labels)])


def cross_entropy__wrong_uses_scipy(scores, labels):
    return -scipy.special.log_softmax(scores, axis=1)[np.arange(len(labels)), labels].mean()


def cross_entropy__wrong_shift_by_true(scores, labels):
    z = scores - scores[np.arange(len(labels)), labels][:, None]
    return np.log(np.exp(z).sum(axis=1)).mean()


def cross_entropy__wrong_k_from_labels(scores, labels):
    z = scores - scores.max(axis=1, keepdims=True)
    logp = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    return -(np.eye(labels.max() + 1)[labels] * logp).sum() / len(labels)


def cross_entropy__right_reduce_gaps(scores, labels):
    gaps = scores - np.take_along_axis(scores, labels[:, None], axis=1)
    return float(np.logaddexp.reduce(gaps, axis=1).mean())


def cross_entropy__right_einsum(scores, labels):
    N, K = scores.shape
    z = scores - scores.max(axis=1)[:, None]
    logp = z - np.log(np.exp(z) @ np.ones(K))[:, None]
    print("logp for each row:", logp)
    return -np.einsum("ik,ik->", np.eye(K)[labels], logp) / N


def cross_entropy__right_softplus_rivals(scores, labels):
    true = labels[:, None] == np.arange(scores.shape[1])
    gaps = np.where(true, -np.inf, scores - scores[true][:, None])
    return np.array(np.logaddexp(0, np.logaddexp.reduce(gaps, axis=1)).mean())


def kl_divergence__wrong_only_flipped(q, p):
    return np.sum(q * np.log(q / p))


def kl_divergence__wrong_only_masked(q, p):
    m = q > 0
    return np.sum(q[m] * np.log(p[m] / q[m]))


def kl_divergence__wrong_masks_both(q, p):
    m = (q > 0) & (p > 0)
    return np.sum(q[m] * np.log(q[m] / p[m]))


def kl_divergence__wrong_epsilon(q, p):
    return np.sum(q * np.log((q + 1e-12) / (p + 1e-12)))


def kl_divergence__wrong_any_zero_is_inf(q, p):
    if np.any(p == 0):
        return np.inf
    m = q > 0
    return np.sum(q[m] * np.log(q[m] / p[m]))


def kl_divergence__wrong_nan_to_num(q, p):
    return np.sum(np.nan_to_num(q * np.log(q / p)))


def kl_divergence__wrong_isclose_zero(q, p):
    total = 0.0
    for qk, pk in zip(q, p):
        if np.isclose(qk, 0):
            continue
        if pk == 0:
            return np.inf
        total += qk * np.log(qk / pk)
    return total


def kl_divergence__wrong_overwrites_zeros(q, p):
    p[q == 0] = 1
    return np.sum(q * np.log(np.where(q > 0, q, 1) / p))


def kl_divergence__right_nansum(q, p):
    with np.errstate(all="ignore"):
        return np.nansum(q * (np.log(q) - np.log(p)))


def kl_divergence__right_xlogy(q, p):
    return scipy.special.xlogy(q, q).sum() - scipy.special.xlogy(q, p).sum()


def kl_divergence__right_bits_loop(q, p):
    bits = 0
    for qk, pk in zip(q.tolist(), p.tolist()):
        if qk and not pk:
            print("p rules out a class that q allows")
            return math.inf
        if qk:
            bits += qk * (math.log2(qk) - math.log2(pk))
    return bits * math.log(2)


def smoothed_loss__wrong_k_minus_one(scores, labels, alpha):
    N, K = scores.shape
    Q = np.full((N, K), alpha / (K - 1))
    Q[np.arange(N), labels] = 1 - alpha
    return -(Q * su.log_softmax(scores)).sum() / N


def smoothed_loss__wrong_assigns_true(scores, labels, alpha):
    N, K = scores.shape
    Q = np.full((N, K), alpha / K)
    Q[np.arange(N), labels] = 1 - alpha
    return -(Q * su.log_softmax(scores)).sum() / N


def smoothed_loss__wrong_mean_of_all(scores, labels, alpha):
    K = scores.shape[1]
    return -np.mean((np.eye(K)[labels] * (1 - alpha) + alpha / K) * su.log_softmax(scores))


def smoothed_loss__wrong_clipped_log(scores, labels, alpha):
    K = scores.shape[1]
    Q = np.eye(K)[labels] * (1 - alpha) + alpha / K
    return -(Q * np.log(np.maximum(su.softmax(scores), 1e-300))).sum(axis=1).mean()


def smoothed_loss__wrong_k_twice(scores, labels, alpha):
    uniform = -su.log_softmax(scores).mean()
    return (1 - alpha) * su.cross_entropy(scores, labels) + alpha / scores.shape[1] * uniform


def smoothed_loss__wrong_softmax_twice(scores, labels, alpha):
    return su.cross_entropy(su.softmax(scores), labels, label_smoothing=alpha)


def smoothed_loss__wrong_smooths_predictions(scores, labels, alpha):
    P = (1 - alpha) * su.softmax(scores) + alpha / scores.shape[1]
    return -np.log(P[np.arange(len(labels)), labels]).mean()


def smoothed_loss__wrong_shared_target(scores, labels, alpha):
    N, K = scores.shape
    q, total = np.full(K, alpha / K), 0.0
    for i in range(N):
        q[labels[i]] = 1 - alpha + alpha / K
        total -= q @ su.log_softmax(scores[i])
    return total / N


def smoothed_loss__right_every_label(scores, labels, alpha):
    N, K = scores.shape
    each = [su.cross_entropy(scores, np.full(N, k)) for k in range(K)]
    return (1 - alpha) * su.cross_entropy(scores, labels) + alpha * sum(each) / K


def smoothed_loss__right_helper_keyword(scores, labels, alpha):
    return su.cross_entropy(scores, labels, label_smoothing=alpha).item()


def smoothed_loss__right_plain_python(scores, labels, alpha):
    total = 0.0
    for row, label in zip(scores.tolist(), labels):
        top = max(row)
        log_z = math.log(sum(math.exp(s - top) for s in row))
        for k, s in enumerate(row):
            total += (alpha / len(row) + (1 - alpha) * (k == label)) * (top - s + log_z)
    return total / len(labels)
