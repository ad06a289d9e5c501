import math
from contextlib import nullcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

import softmax_utils as su
from softmax_utils import explorers
from softmax_utils.calibration import reliability
from tests.helpers.examples import (
    BINS,
    validation,
    xy,
)
from tests.helpers.lessons import Run, said

FIGURES = {
    "reliability": (
        ({"mine": BINS},),
        {"0 mine x=confidence y=accuracy|dots": xy([0.6, 0.9], [0.5, 1]), "0 |texts": "ECE 0.100"},
    ),
    "relu": (([-1, 2],), {"0 input|dots": [[-1, 0], [2, 2]], "0 |line": lambda A: A * (A > 0)}),
    "network": (
        ([[1, 2]], [[3], [4]], {"x": [5], "A": [6, 7], "H": [8, 9], "F": [10]}),
        {"0 |× 2": [0.33, -0.165], "0 |× 4": [2.33, -0.335], "0 |7": [1, -0.5], "0 |8": [2, 0.5]},
    ),
}
EXPLORER_INPUTS = {
    "temperature_scaling": lambda: validation("scores"),
    "abstention": lambda: validation("predict_proba"),
}
EQUIVALENT = {
    "brier_score": ["(Y - P) ** 2"],
    "input_gradient": ["X @ W1 >= 0"],  # either slope will do on the kink
}


@pytest.mark.slow
def test_what_the_prose_claims():
    run = Run(7).to("flat = ")
    assert run.flat.score(run.X, run.y) < 0.5
    run.to("backwards=True")
    assert_allclose([run.A, run.dH, run.dA], [[2, -1], [0.37, -1.46], [0.37, 0]], atol=0.005)
    tiny = {"W1": run.W1, "b1": 0, "W2": run.W2, "b2": 0}
    gradients = run.to("def network_loss").network_loss(tiny, run.x[None], [1])[1]
    assert_allclose(gradients["W1"], np.outer(run.x, run.dA))
    accuracy = run.to("validation accuracy").accuracy
    assert accuracy["Network"] == max(accuracy.values()) and min(accuracy.values()) > 0.81
    linear, network, svm = run.to("plots.reliability(tables)").tables.values()
    assert linear.error < network.error < svm.error
    assert network.share @ (network.confidence - network.accuracy) > 0
    assert run.models["Network"].score(*run.data.train) > 0.98
    assert 0 < run.to("invented").noise[10] < run.noise[100] < 0.1
    run.to("fitted, before")
    assert (
        max(table.error for table in run.after.values()) < 0.04 < run.before["Network"].error < 0.1
    )
    assert run.fitted["SVM through softmax"] < 1 < run.fitted["Network"]
    assert run.to("smoothed =").table.share @ (run.table.confidence - run.table.accuracy) < 0
    for batch in run.to("strangers").strangers.values():
        assert np.median(run.calibrated(batch).max(axis=1)) > 0.6
    explorer = explorers.abstention(run.to("explorers.abstention").P, run.data.validation.y)
    answered, right = said(explorer, **next(iter(explorer.cases.values())))
    assert 66 < answered < 82 and right >= 95


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits, load_wine])
@pytest.mark.parametrize("size", [30, 70])
def test_the_temperature_is_safe_on_a_small_split(load, size):
    names = {"np": np, "su": su}
    exec(next(cell for cell in Run(7).cells if "def best_temperature" in cell), names)
    (X, y), rng = load(return_X_y=True), np.random.default_rng(0)
    F, y = su.train(X[::2], y[::2]).scores(X[1::2]), y[1::2]
    for _ in range(10):
        validation, test = np.split(rng.permutation(len(y)), [size])
        T = names["best_temperature"](F[validation], y[validation])
        assert su.cross_entropy(F[test] / T, y[test]) < su.cross_entropy(F[test], y[test]) + 0.02


def test_reliability_bins():
    table = reliability([[1, 0], [0.62, 0.38], [0.34, 0.66], [0.05, 0.95]], [0, 0, 0, 1])
    assert_allclose(table, [[0.64, 0.975], [0.5, 1], [0.5, 0.5]])
    assert table.error == pytest.approx(0.0825)


def test_reliability_takes_a_padded_batch_of_texts():
    P = np.array([[[0.9, 0.1], [np.nan, -1]], [[0.9, 0.1], [0.3, 0.7]]])
    table = reliability(P, [[0, -100], [1, 1]], ignore_index=-100)
    assert_allclose(table, reliability(P.reshape(4, 2)[[0, 2, 3]], [0, 1, 1]))


@pytest.mark.parametrize(
    "dtype, K, allowed", [("f4", 50_257, True), ("f4", 10, False), ("f8", 50_257, False)]
)
def test_the_tolerance_for_a_sum_follows_the_type_and_the_classes(dtype, K, allowed):
    with nullcontext() if allowed else pytest.raises(ValueError, match="sum to 1.0001"):
        reliability(np.full((1, K), 1.0001 / K, dtype), [0])


# Answers to the exercises, by a model that saw only the tasks.


def brier_score__wrong_mean_of_all(P, labels):
    return np.mean((P - np.eye(P.shape[1])[labels]) ** 2)


def brier_score__wrong_true_class_only(P, labels):
    return np.mean((1 - P[np.arange(len(P)), labels]) ** 2)


def brier_score__wrong_per_example(P, labels):
    return np.sum((P - np.eye(P.shape[1])[labels]) ** 2, axis=1)


def brier_score__wrong_in_place(P, labels):
    P[np.arange(len(P)), labels] -= 1
    return np.sum(P**2) / len(P)


def brier_score__wrong_colon_targets(P, labels):
    Q = np.zeros_like(P)
    Q[:, labels] = 1
    return np.sum((P - Q) ** 2) / len(P)


def brier_score__wrong_unsquared_norm(P, labels):
    return np.linalg.norm(P - np.eye(P.shape[1])[labels], axis=1).mean()


def brier_score__wrong_k_from_unique(P, labels):
    Q = labels[:, None] == np.unique(labels)
    return np.sum((P - Q) ** 2, axis=1).mean()


def brier_score__wrong_loop_uses_prediction(P, labels):
    total = 0.0
    for row in P:
        for k, p in enumerate(row):
            total += (p - (k == row.argmax())) ** 2
    return total / len(P)


def brier_score__right_expanded(P, labels):
    return np.mean(np.einsum("ik,ik->i", P, P) - 2 * P[np.arange(len(P)), labels] + 1)


def brier_score__right_python_sum(P, labels):
    errors = [(p - (k == y)) ** 2 for row, y in zip(P, labels) for k, p in enumerate(row)]
    return math.fsum(errors) / len(labels)


def brier_score__right_frobenius(P, labels):
    errors = P - (labels[:, None] == np.arange(P.shape[1]))
    print(errors)
    return np.linalg.norm(errors) ** 2 / len(P)


def input_gradient__wrong_no_mask(X, W1, W2, G):
    return G @ W2.T @ W1.T


def input_gradient__wrong_masks_by_input(X, W1, W2, G):
    return (G @ W2.T @ W1.T) * (X > 0)


def input_gradient__wrong_hidden_greater_equal(X, W1, W2, G):
    H = np.maximum(0, X @ W1)
    return (G @ W2.T * (H >= 0)) @ W1.T


def input_gradient__wrong_times_activation(X, W1, W2, G):
    return (G @ W2.T * np.maximum(0, X @ W1)) @ W1.T


def input_gradient__wrong_both_masks(X, W1, W2, G):
    dH = G @ W2.T
    return (dH * (dH > 0) * (X @ W1 > 0)) @ W1.T


def input_gradient__wrong_averages_again(X, W1, W2, G):
    return (G @ W2.T * (X @ W1 > 0)) @ W1.T / len(X)


def input_gradient__wrong_weight_gradient(X, W1, W2, G):
    return X.T @ (G @ W2.T * (X @ W1 > 0))


def input_gradient__wrong_loop_overwrites(X, W1, W2, G):
    A, dH, dX = X @ W1, G @ W2.T, np.zeros_like(X)
    for i in range(len(X)):
        for j in range(W1.shape[1]):
            if A[i, j] > 0:
                dX[i] = dH[i, j] * W1[:, j]
    return dX


def input_gradient__right_einsum(X, W1, W2, G):
    return np.einsum("nk,hk,nh,dh->nd", G, W2, (X @ W1 > 0).astype(float), W1)


def input_gradient__right_active_subnetwork(X, W1, W2, G):
    return [W1[:, on] @ W2[on] @ g for on, g in zip(X @ W1 > 0, G)]


def input_gradient__right_other_slope(X, W1, W2, G):
    dH = G @ W2.T
    dH[X @ W1 < 0] = 0
    print("dH", dH.shape)
    return (W1 @ dH.T).T


def lowest_threshold__wrong_strict_target(confidence, correct, target):
    for t in np.unique(confidence):
        if correct[confidence >= t].mean() > target:
            return t
    return np.inf


def lowest_threshold__wrong_strict_answered(confidence, correct, target):
    for t in np.unique(confidence):
        answered = confidence > t
        if answered.any() and correct[answered].mean() >= target:
            return t
    return np.inf


def lowest_threshold__wrong_unsorted(confidence, correct, target):
    for t in confidence:
        if correct[confidence >= t].mean() >= target:
            return t
    return np.inf


def lowest_threshold__wrong_stops_at_first_dip(confidence, correct, target):
    best = np.inf
    for t in np.unique(confidence)[::-1]:
        if correct[confidence >= t].mean() < target:
            break
        best = t
    return best


def lowest_threshold__wrong_cumsum_splits_ties(confidence, correct, target):
    order = np.argsort(-confidence)
    ok = np.cumsum(correct[order]) / np.arange(1, len(order) + 1) >= target
    return confidence[order][ok].min() if ok.any() else np.inf


def lowest_threshold__wrong_bisection(confidence, correct, target):
    values = np.unique(confidence)
    low, high = 0, len(values)
    while low < high:
        mid = (low + high) // 2
        if correct[confidence >= values[mid]].mean() >= target:
            high = mid
        else:
            low = mid + 1
    return values[low] if low < len(values) else np.inf


def lowest_threshold__wrong_argmax_of_none(confidence, correct, target):
    values = np.unique(confidence)
    ok = [correct[confidence >= t].mean() >= target for t in values]
    return values[np.argmax(ok)]


def lowest_threshold__wrong_divides_by_all(confidence, correct, target):
    good = [t for t in confidence if np.mean(correct & (confidence >= t)) >= target]
    return min(good, default=np.inf)


def lowest_threshold__right_matrix(confidence, correct, target):
    answered = confidence[None, :] >= confidence[:, None]
    accuracy = (answered & correct).sum(axis=1) / answered.sum(axis=1)
    return np.min(confidence, where=accuracy >= target, initial=np.inf)


def lowest_threshold__right_grouped_counts(confidence, correct, target):
    values, group = np.unique(confidence, return_inverse=True)
    hits = np.bincount(group, weights=correct)[::-1].cumsum()[::-1]
    answered = np.bincount(group)[::-1].cumsum()[::-1]
    return next(iter(values[hits / answered >= target]), np.inf)


def lowest_threshold__right_peel(confidence, correct, target):
    cases = list(zip(confidence.tolist(), correct.tolist()))
    while cases:
        t = min(c for c, _ in cases)
        if sum(ok for _, ok in cases) / len(cases) >= target:
            print("answering", len(cases))
            return t
        cases = [(c, ok) for c, ok in cases if c > t]
    return math.inf


@pytest.mark.parametrize("labels", [[0], [[1, 0], [0, 1]]])
def test_reliability_asks_for_what_it_takes(labels):
    with pytest.raises(ValueError, match="one class number for each row"):
        reliability([[0.9, 0.1], [0.2, 0.8]], labels)
