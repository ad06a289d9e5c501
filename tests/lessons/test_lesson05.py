import math

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.optimize import minimize

import softmax_utils as su
from softmax_utils import explorers
from softmax_utils.drawing.marks.kinds import Text
from softmax_utils.lessons.lesson05.explorers import HEIGHTS, REGS, _region
from tests.helpers.examples import (
    a,
    b,
    c,
    x,
    xy,
)
from tests.helpers.lessons import make, said
from tests.helpers.mutants import guarded

FIGURES = {
    "loss_shapes": ((x, a, b), {"0 lead|log-loss": xy(x, a), "0 loss|hinge": xy(x, b)}),
    "timings": (
        (x, {"softmax": {"u": a, "v": b}, "svm": {"u": c}}),
        {"0 Softmax|u": xy(x, a), "0 seconds|v": xy(x, b), "1 SVM|u": xy(x, c)},
    ),
    "memory_layout": ((x, {"u": a, "v": b}), {"0 classes|u": xy(x, a), "0 nano|v": xy(x, b)}),
}
FRAMES = [
    ("both_losses", {}, "0.00 0.50 0.00 hinge loss 0.500"),
    ("both_losses", {"scale": 0, "margin": 3}, "hinge loss 6.000"),
    ("both_losses", {"scale": 2}, "log-loss 0.315"),
]
EQUIVALENT = {
    "worst_violation": ["labels] = -1", "np.maximum(-1, "],  # either 0 alone is floor enough
    "svm_loss": [*guarded("len(y)"), "violations != 0"],
    "scale_to_satisfy": ["smallest_lead >= 0"],  # 1 / 0 is inf
}


def test_what_the_prose_claims():
    losses = explorers.both_losses()
    assert said(losses, f2=-2.5)[3] == said(losses)[3] and said(losses, scale=2)[3] == 0
    assert 0 < said(losses, scale=2)[-1] < said(losses, f2=-2.5)[-1] < said(losses)[-1]
    regions = explorers.decision_regions()
    assert said(regions)[1] == 0 and min(said(regions, height=-4)) > 2  # and so misclassified


def test_the_losses_stay_clear_of_the_tallest_bars():
    explorer = make("both_losses")
    marks, _ = explorer.draw(f0=-2.5, f1=2.5, f2=2.5, margin=3, scale=2)
    for panel, own in zip(explorer.panels, marks, strict=True):
        for text in (mark for mark in own if isinstance(mark, Text)):
            assert text.y > 1.05 if text.in_shares else text.y < 0.97 * panel.ylim[1]


@pytest.mark.parametrize("reg, height", [(0.001, -4), (0.001, 4), (0.01, 0), (1, -4)])
def test_the_decision_regions_are_the_optima(reg, height):
    (fits,) = make("decision_regions").draw.args
    X, y = su.datasets.clouds()
    X, y = np.column_stack([np.vstack([X, [1, height]]), np.ones(91)]), np.append(y, 0)
    weights = fits[:, REGS.index(reg), HEIGHTS.index(height)]
    for W, loss in zip(weights, [su.softmax_loss, su.svm_loss], strict=True):
        polished = minimize(lambda w, loss=loss: loss(w.reshape(3, 3), X, y, reg)[0], W.ravel())
        assert loss(W, X, y, reg)[0] < polished.fun + 1e-4


@pytest.mark.parametrize("seed", range(5))
def test_each_region_is_where_its_class_wins(seed):
    rng = np.random.default_rng(seed)
    W, points = rng.normal(size=(3, 3)), rng.uniform(-4.4, 4.4, (300, 2))
    for k in range(3):
        inside = Path(_region(W, k)).contains_points(points)
        assert np.array_equal(inside, (points @ W[:2] + W[2]).argmax(axis=1) == k)


# Answers to the exercises, by a model that saw only the tasks.


def worst_violation__wrong_counts_true_class(scores, labels):
    true = scores[np.arange(len(labels)), labels]
    return np.maximum(0, scores.max(axis=1) - true + 1)


def worst_violation__wrong_no_floor(scores, labels):
    true = np.eye(scores.shape[1], dtype=bool)[labels]
    return np.where(true, -np.inf, scores).max(axis=1) - scores[true] + 1


def worst_violation__wrong_zeroes_true_score(scores, labels):
    true = np.eye(scores.shape[1], dtype=bool)[labels]
    return np.maximum(0, np.where(true, 0, scores).max(axis=1) - scores[true] + 1)


def worst_violation__wrong_finite_sentinel(scores, labels):
    true = np.eye(scores.shape[1], dtype=bool)[labels]
    return np.maximum(0, np.where(true, -1e9, scores).max(axis=1) - scores[true] + 1)


def worst_violation__wrong_runner_up(scores, labels):
    true = scores[np.arange(len(labels)), labels]
    return np.maximum(0, np.sort(scores, axis=1)[:, -2] - true + 1)


def worst_violation__wrong_masks_in_place(scores, labels):
    rows = np.arange(len(labels))
    true = scores[rows, labels]
    scores[rows, labels] = -np.inf
    return np.maximum(0, scores.max(axis=1) - true + 1)


def worst_violation__wrong_loop(scores, labels):
    out = np.zeros(len(labels))
    for i, k in enumerate(labels):
        out[i] = max(0, np.delete(scores[i], k).max() - scores[i, k] + 1)
    return out


def worst_violation__wrong_masks_by_value(scores, labels):
    gaps = scores - scores[np.arange(len(labels)), labels][:, None]
    return np.where(gaps == 0, 0, np.maximum(0, gaps + 1)).max(axis=1)


def worst_violation__right_top_two(scores, labels):
    ordered = np.sort(scores, axis=1)
    true = scores[np.arange(len(labels)), labels]
    rival = np.where(true == ordered[:, -1], ordered[:, -2], ordered[:, -1])
    return np.clip(rival - true + 1, 0, None)


def worst_violation__right_cost_matrix(scores, labels):
    gaps = scores - np.take_along_axis(scores, labels[:, None], axis=1)
    return (gaps + (1 - np.eye(scores.shape[1]))[labels]).max(axis=1).tolist()


def worst_violation__right_masked_array(scores, labels):
    true = labels[:, None] == np.arange(scores.shape[1])
    rival = np.ma.array(scores, mask=true).max(axis=1)
    return np.ma.maximum(rival - scores[true] + 1, 0)


def svm_loss__wrong_only_penalty(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    G = (violations > 0).astype(float)
    G[rows, y] -= G.sum(axis=1)
    return violations.sum() / len(y) + reg * np.sum(W**2), X.T @ G / len(y) + 2 * reg * W


def svm_loss__wrong_only_true_class(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    violations[rows, y] = 0
    G = (violations > 0).astype(float)
    G[rows, y] -= G.sum(axis=1)
    return violations.sum() / len(y) + reg * np.sum(W**2), X.T @ G / len(y) + reg * W


def svm_loss__wrong_halves_penalty(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    violations[rows, y] = 0
    G = (violations > 0).astype(float)
    G[rows, y] -= G.sum(axis=1)
    return violations.sum() / len(y) + 0.5 * reg * np.sum(W**2), X.T @ G / len(y) + reg * W


def svm_loss__wrong_minus_one_once(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    G = (violations > 0).astype(float)
    G[rows, y] -= G.sum(axis=1)
    loss = (violations.sum() - 1) / len(y) + reg * np.sum(W**2)
    return loss, X.T @ G / len(y) + 2 * reg * W


def svm_loss__wrong_zeroes_ones(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    violations[violations == 1] = 0
    G = (violations > 0).astype(float)
    G[rows, y] -= G.sum(axis=1)
    return violations.sum() / len(y) + reg * np.sum(W**2), X.T @ G / len(y) + 2 * reg * W


def svm_loss__wrong_greater_equal(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    violations[rows, y] = 0
    G = (violations >= 0).astype(float)
    G[rows, y] -= G.sum(axis=1)
    return violations.sum() / len(y) + reg * np.sum(W**2), X.T @ G / len(y) + 2 * reg * W


def svm_loss__wrong_assigns_count(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    G = (violations > 0).astype(float)
    G[rows, y] = -G.sum(axis=1)
    loss = violations.sum() / len(y) - 1 + reg * np.sum(W**2)
    return loss, X.T @ G / len(y) + 2 * reg * W


def svm_loss__wrong_loop_pulls_once(W, X, y, reg):
    loss, dW = 0.0, np.zeros_like(W)
    for x, label in zip(X, y):
        s, violated = x @ W, False
        for k in range(len(s)):
            if k != label and s[k] - s[label] + 1 > 0:
                loss += s[k] - s[label] + 1
                dW[:, k] += x
                violated = True
        if violated:
            dW[:, label] -= x
    return loss / len(y) + reg * np.sum(W**2), dW / len(y) + 2 * reg * W


def svm_loss__right_minus_one(W, X, y, reg):
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    G = (violations > 0).astype(float)
    G[rows, y] -= G.sum(axis=1)
    loss = violations.sum() / len(y) - 1 + reg * np.sum(W**2)
    return loss, X.T @ G / len(y) + 2 * reg * W


def svm_loss__right_loop_other_slope(W, X, y, reg):
    loss, dW = 0.0, np.zeros(W.shape)
    for x, s, label in zip(X, X @ W, y):
        for k in range(len(s)):
            if k != label and s[k] - s[label] + 1 >= 0:
                loss += s[k] - s[label] + 1
                dW[:, k] += x
                dW[:, label] -= x
    return [loss / len(y) + reg * np.sum(W**2), dW / len(y) + 2 * reg * W]


def svm_loss__right_one_hot_margin(W, X, y, reg):
    scores, Y = X @ W, np.eye(W.shape[1])[y]
    M = scores - (scores * Y).sum(axis=1, keepdims=True) + (1 - Y)
    active = M > 0
    print("active pairs:", active.sum())
    G = active - Y * active.sum(axis=1, keepdims=True)
    return M[active].sum() / len(y) + reg * np.vdot(W, W), X.T @ G / len(y) + 2 * reg * W


def scale_to_satisfy__wrong_at_least_one(scores, labels):
    true = np.eye(scores.shape[1], dtype=bool)[labels]
    lead = scores[true] - np.where(true, -np.inf, scores).max(axis=1)
    return max(1.0, 1 / lead.min()) if lead.min() > 0 else np.inf


def scale_to_satisfy__wrong_widest_lead(scores, labels):
    true = np.eye(scores.shape[1], dtype=bool)[labels]
    lead = scores[true] - np.where(true, -np.inf, scores).max(axis=1)
    return 1 / lead.max() if lead.min() > 0 else np.inf


def scale_to_satisfy__wrong_no_impossible_case(scores, labels):
    true = np.eye(scores.shape[1], dtype=bool)[labels]
    lead = scores[true] - np.where(true, -np.inf, scores).max(axis=1)
    return np.max(1 / lead)


def scale_to_satisfy__wrong_tolerance(scores, labels):
    true = np.eye(scores.shape[1], dtype=bool)[labels]
    lead = scores[true] - np.where(true, -np.inf, scores).max(axis=1)
    return np.inf if lead.min() < 1e-9 else 1 / lead.min()


def scale_to_satisfy__wrong_whole_number(scores, labels):
    true = np.eye(scores.shape[1], dtype=bool)[labels]
    lead = scores[true] - np.where(true, -np.inf, scores).max(axis=1)
    return np.ceil(1 / lead.min()) if lead.min() > 0 else np.inf


def scale_to_satisfy__wrong_drops_ties(scores, labels):
    if np.any(scores.argmax(axis=1) != labels):
        return np.inf
    gaps = scores[np.arange(len(labels)), labels][:, None] - scores
    return 1 / np.min(gaps[gaps > 0])


def scale_to_satisfy__wrong_ignores_labels(scores, labels):
    ordered = np.sort(scores, axis=1)
    gap = (ordered[:, -1] - ordered[:, -2]).min()
    return 1 / gap if gap > 0 else np.inf


def scale_to_satisfy__wrong_bounded_bisection(scores, labels):
    low, high = 0.0, 1e6
    if su.hinge(high * scores, labels) > 0:
        return np.inf
    for _ in range(100):
        mid = (low + high) / 2
        if su.hinge(mid * scores, labels) > 0:
            low = mid
        else:
            high = mid
    return high


def scale_to_satisfy__right_pair_loop(scores, labels):
    c = 0.0
    for row, label in zip(scores.tolist(), labels):
        for k, s in enumerate(row):
            if k != label:
                if s >= row[label]:
                    return math.inf
                c = max(c, 1 / (row[label] - s))
    return c


def scale_to_satisfy__right_sorted_gaps(scores, labels):
    gaps = np.sort(scores[np.arange(len(labels)), labels][:, None] - scores, axis=1)
    print("gaps", gaps)
    if (gaps[:, 0] < 0).any() or (gaps[:, 1] == 0).any():
        return float("inf")
    return (1 / gaps[:, 1]).max()


def scale_to_satisfy__right_divide_by_zero(scores, labels):
    true = np.eye(scores.shape[1], dtype=bool)[labels]
    lead = scores[true] - np.where(true, -np.inf, scores).max(axis=1)
    with np.errstate(divide="ignore"):
        return np.reciprocal(np.where(lead > 0, lead, 0.0)).max()
