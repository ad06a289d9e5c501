import math

import numpy as np
import scipy.special
from numpy.testing import assert_allclose

import softmax_utils as su
from softmax_utils import explorers
from tests.helpers.examples import (
    a,
    b,
    c,
    x,
    xy,
)
from tests.helpers.lessons import Run, said
from tests.helpers.mutants import guarded

FIGURES = {
    "weight_gradient": (
        ([[1, 2]], [[0.5, -1]]),
        {"0 $X^|numbers": [1, 2], "1 P - Y|numbers": [0.5, -1], "2 dW|numbers": [0.5, -1, 1, -2]},
    ),
    "difference_errors": ((x, {"u": a, "v": b}), {"0 step|u": xy(x, a), "0 error|v": xy(x, b)}),
    "learning_speed": (
        (x, {"u": a, "v": b}, {"u": c, "v": a}),
        {"0 slope|u": xy(x, a), "0 lead|v": xy(x, b), "1 probability|u": xy(x - 1, c)},
    ),
}
FRAMES = [
    ("jacobian", {}, "0.082 -0.022 -0.060 -0.022 0.185"),
    ("jacobian", {"f0": -5, "f1": -5, "f2": 5}, "0.000 0.000 -1.00 0.00 1.00"),
]
EQUIVALENT = {
    "central_difference": ["np.maximum(2 * h, 1e-08)"],  # a smaller h measures only rounding
    "softmax_loss": [*guarded("np.exp(shifted).sum(axis=1, keepdims=True)"), *guarded("len(X)")],
    "softmax_backward": guarded("terms.sum()"),
}


def test_what_the_prose_claims():
    run = Run(4).to("column sums")
    assert_allclose(run.jacobian[:, 0], (su.softmax(run.f + [1e-6, 0, 0]) - run.p) / 1e-6, 1e-5)
    run.to("weight_gradient")
    assert run.dW[1, 0] == run.dW.min()
    run.to("difference_errors")
    central = run.errors["central"]
    assert central[np.isclose(run.steps, 1e-5)] < 1e-8 < min(central[0], central[-1])
    descent = explorers.gradient_descent()
    (_, slow, *_), (_, good, *_) = said(descent, step_size=0.02), said(descent, step_size=0.3)
    _, wild, rises, _ = said(descent, step_size=1.5)
    assert slow > 2 and good < 0.3 < wild < 6 and rises > 10
    run.to("learning_speed")
    assert [np.argmax(np.array(p) > 0.5) for p in run.p_true.values()] == [7, 108]


def test_it_measures_whole_scores_too():
    run = Run(4, ("np.array([1, 2, 3])", "np.array([1, 2, 3, 4])")).to("column sums")
    assert_allclose((su.softmax(run.nudged) - run.p) / run.nudge, run.jacobian[0], 1e-5)


# Answers to the exercises, by a model that saw only the tasks.


def central_difference__wrong_over_h(function, w, h):
    return (function(w + h) - function(w - h)) / h


def central_difference__wrong_forward(function, w, h):
    return (function(w + h) - function(w)) / h


def central_difference__wrong_half_steps(function, w, h):
    return (function(w + h / 2) - function(w - h / 2)) / h


def central_difference__wrong_brackets_on_rise(function, w, h):
    rise = function(w + h) - function(w - h)
    return (rise / 2) * h


def central_difference__wrong_fixed_h(function, w, h):
    h = 1e-5
    return (function(w + h) - function(w - h)) / (2 * h)


def central_difference__wrong_absolute_rise(function, w, h):
    return abs(function(w + h) - function(w - h)) / (2 * h)


def central_difference__wrong_walks_back_once(function, w, h):
    w = w + h
    right = function(w)
    w = w - h
    return (right - function(w)) / (2 * h)


def central_difference__wrong_epsilon(function, w, h):
    return (function(w + h) - function(w - h)) / (2 * h + 1e-8)


def central_difference__right_mean_of_slopes(function, w, h):
    here = function(w)
    return ((function(w + h) - here) / h + (here - function(w - h)) / h) / 2


def central_difference__right_np_gradient(function, w, h):
    return np.gradient([function(w - h), function(w), function(w + h)], h)[1]


def central_difference__right_actual_run(function, w, h):
    left, right = w - h, w + h
    print(f"from {left} to {right}")
    return (function(right) - function(left)) / (right - left)


def softmax_loss__wrong_half_penalty(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    z = scores - scores.max(axis=1, keepdims=True)
    logp = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    G = np.exp(logp) - np.eye(W.shape[1])[y]
    return -logp[rows, y].mean() + 0.5 * reg * np.sum(W**2), X.T @ G / len(y) + reg * W


def softmax_loss__wrong_penalty_over_n(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    z = scores - scores.max(axis=1, keepdims=True)
    logp = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    G = np.exp(logp) - np.eye(W.shape[1])[y]
    loss = -logp[rows, y].sum() + reg * np.sum(W**2)
    return loss / len(y), (X.T @ G + 2 * reg * W) / len(y)


def softmax_loss__wrong_gradient_not_averaged(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    z = scores - scores.max(axis=1, keepdims=True)
    logp = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    G = np.exp(logp) - np.eye(W.shape[1])[y]
    return -logp[rows, y].mean() + reg * np.sum(W**2), X.T @ G + 2 * reg * W


def softmax_loss__wrong_log_of_p(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    P = np.exp(scores - scores.max(axis=1, keepdims=True))
    P /= P.sum(axis=1, keepdims=True)
    loss = -np.log(P[rows, y]).mean() + reg * np.sum(W**2)
    P[rows, y] -= 1
    return loss, X.T @ P / len(y) + 2 * reg * W


def softmax_loss__wrong_repeated_labels(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    z = scores - scores.max(axis=1, keepdims=True)
    logp = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    dW = X.T @ np.exp(logp)
    dW[:, y] -= X.T
    return -logp[rows, y].mean() + reg * np.sum(W**2), dW / len(y) + 2 * reg * W


def softmax_loss__wrong_uses_su(W, X, y, reg):
    scores = X @ W
    G = su.softmax(scores) - np.eye(W.shape[1])[y]
    return su.cross_entropy(scores, y) + reg * np.sum(W**2), X.T @ G / len(y) + 2 * reg * W


def softmax_loss__wrong_loop_true_class_only(W, X, y, reg):
    loss, dW = 0.0, np.zeros_like(W)
    for x, label in zip(X, y):
        z = x @ W
        z -= z.max()
        logp = z - np.log(np.exp(z).sum())
        loss -= logp[label]
        dW[:, label] += (np.exp(logp[label]) - 1) * x
    return loss / len(y) + reg * np.sum(W**2), dW / len(y) + 2 * reg * W


def softmax_loss__wrong_spectral_norm(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    z = scores - scores.max(axis=1, keepdims=True)
    logp = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    G = np.exp(logp) - np.eye(W.shape[1])[y]
    loss = -logp[rows, y].mean() + reg * np.linalg.norm(W, 2) ** 2
    return loss, X.T @ G / len(y) + 2 * reg * W


def softmax_loss__right_outer_loop(W, X, y, reg):
    loss, dW = reg * np.vdot(W, W), 2.0 * reg * W
    for x, label in zip(X, y):
        z = x @ W
        z -= z.max()
        log_z = np.log(np.exp(z).sum())
        loss += (log_z - z[label]) / len(y)
        dW += np.outer(x, np.exp(z - log_z) - (np.arange(len(z)) == label)) / len(y)
    return [loss, dW]


def softmax_loss__right_add_at(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    z = scores - scores.max(axis=1, keepdims=True)
    logp = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    dWT = np.exp(logp).T @ X
    np.subtract.at(dWT, y, X)
    return -logp[rows, y].mean() + reg * np.linalg.norm(W) ** 2, dWT.T / len(y) + 2 * reg * W


def softmax_loss__right_rivals(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    z = scores - scores.max(axis=1, keepdims=True)
    log_z = np.logaddexp.reduce(z, axis=1)
    G = np.exp(z - log_z[:, None])
    G[rows, y] = 0
    G[rows, y] = -G.sum(axis=1)
    J = float(np.mean(log_z - z[rows, y]) + reg * np.trace(W.T @ W))
    print("J =", J)
    return J, np.einsum("nd,nk->dk", X, G) / len(y) + 2 * reg * W


def softmax_backward__wrong_diagonal_only(scores, upstream):
    p = su.softmax(scores)
    return p * (1 - p) * upstream


def softmax_backward__wrong_plain_mean(scores, upstream):
    return su.softmax(scores) * (upstream - upstream.mean())


def softmax_backward__wrong_log_softmax_rule(scores, upstream):
    return upstream - su.softmax(scores) * upstream.sum()


def softmax_backward__wrong_builds_jacobian(scores, upstream):
    p = su.softmax(scores)
    return (np.diag(p) - np.outer(p, p)) @ upstream


def softmax_backward__wrong_broadcast_jacobian(scores, upstream):
    p = su.softmax(scores)
    return (p[:, None] * ((np.arange(len(p))[:, None] == np.arange(len(p))) - p)) @ upstream


def softmax_backward__wrong_unshifted(scores, upstream):
    p = np.exp(scores) / np.exp(scores).sum()
    return p * (upstream - p @ upstream)


def softmax_backward__wrong_upstream_in_place(scores, upstream):
    p = su.softmax(scores)
    upstream -= p @ upstream
    return p * upstream


def softmax_backward__wrong_own_term_twice(scores, upstream):
    p = su.softmax(scores)
    out = p * (1 - p) * upstream
    for k in range(len(p)):
        out[k] -= p[k] * np.dot(p, upstream)
    return out


def softmax_backward__right_weighted_average(scores, upstream):
    p = scipy.special.softmax(scores)
    return p * (upstream - np.average(upstream, weights=p))


def softmax_backward__right_staged(scores, upstream):
    e = np.exp(scores - scores.max())
    total = e.sum()
    d_total = -np.sum(upstream * e) / total**2
    d_e = upstream / total + d_total
    print("d_total", d_total)
    return d_e * e


def softmax_backward__right_python_list(scores, upstream):
    top = max(scores)
    e = [math.exp(s - top) for s in scores]
    total = math.fsum(e)
    centre = math.fsum(v * u for v, u in zip(e, upstream)) / total
    return [v / total * (u - centre) for v, u in zip(e, upstream)]
