import math
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.special

import softmax_utils as su
from tests.helpers.examples import (
    HISTORY,
    IMAGES,
    A,
    a,
    b,
    c,
    trained,
    x,
    xy,
)
from tests.helpers.lessons import Run, drawn, make
from tests.helpers.mutants import guarded

FIGURES = {
    "step_sizes": (({"u": a, "v": b},), {"0 u|line": xy(x - 1, a), "1 v|line": xy(x - 1, b)}),
    "learning_curves": (
        (SimpleNamespace(history=HISTORY, loss="svm"),),
        {
            "0 loss|training": xy(x, a),
            "0 epoch|validation": xy(x, c),
            "1 accuracy|training": xy(x, b),
            "1 |validation": xy(x, x),
        },
    ),
    "search": (
        ([1, 2], [3, 4], A),
        {"0 accuracy|numbers": 100 * A, "0 x=reg y=step_size|ticks": "3 4 1 2"},
    ),
    "seeds": (
        ({"svm": [0.8]},),
        {"0 x=validation accuracy|dots": [[0.8, -0.2]], "0 |y ticks": "SVM"},
    ),
    "confusion": (
        (np.array([[5, 1], [0, 3]]), "uv"),
        {"0 x=predicted class y=true class|numbers": [5, 1, 0, 3]},
    ),
    "gallery": ((IMAGES, ["u", "v"], "alt text"), {"0 u|shades": [0, 255, 255, 255]}),
    "templates": ((IMAGES.T, "uv"), {"0 |u": [0.5, 0.16], "0 |v": [1.5, 0.16]}),
}


def replay_inputs():
    data, W, path = trained()[0], np.zeros((785, 10)), []
    X = np.column_stack([data.validation.X / 255, np.ones(1500)])
    for step in range(251):
        path.append(W)
        W = W - 0.05 * su.softmax_loss(W, X[step % 15 :: 15], data.validation.y[step % 15 :: 15])[1]
    return path, X, data.validation.y, data.class_names


EXPLORER_INPUTS = {
    "replay": replay_inputs,
    "predictions": lambda: (trained()[1], trained()[0].test, trained()[0].class_names),
}
EQUIVALENT = {
    "precision_and_recall": [*guarded("predicted"), *guarded("occurred")],
    "standardize": [
        "np.maximum(np.where(is_constant, 1, spread), 1e-08)",  # a spread is 1e-6 or more
        "X_train.mean(axis=0) == X_train.min(axis=0)",
        "X_train.max(axis=0) == X_train.mean(axis=0)",
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("dataset", ["sample", "full"])
def test_what_the_prose_claims(dataset):
    run = Run(6, ('DATASET = "sample"', f'DATASET = "{dataset}"')).to("by class")
    assert all(len(set(np.bincount(split.y))) == 1 for split in run.data[:3])
    assert len(run.data.train.y) == {"sample": 7000, "full": 54000}[dataset]
    run.to("first J")
    assert np.isclose(run.history[0], np.log(10)) and run.accuracy(run.W, *run.validation) > 0.83
    small, good, large = map(np.array, run.to("plots.step_sizes").runs.values())
    assert good[-50:].mean() < small[-50:].mean() < np.log(10) and np.isfinite(large).all()
    assert large[-50:].mean() < large[:300].mean() / 10 and large[:300].mean() > 20
    assert run.accuracy(run.path[0], *run.validation) > 1 / 3
    means = np.array([run.training[0][run.data.train.y == k].mean(axis=0) for k in range(10)])
    for W, likeness in (run.path[0], 0.5), (run.path[-1], 0.1):  # they look like the garments
        assert np.mean([np.corrcoef(W[:, k], means[k])[0, 1] for k in range(10)]) > likeness
    curves = run.to("learning_curves").curves
    gap = curves["accuracy"][-1] - curves["validation_accuracy"][-1]
    assert len(curves["loss"]) == 10 and gap > 0 and (gap > 0.03) == (dataset == "sample")
    grid = run.to("plots.search").grid
    assert grid[0].max() < grid.max() and grid[:, -1].max() < grid.max()
    assert abs(grid[:, 0].max() - grid[:, 1].max()) < 0.015
    softmax, svm = run.to("plots.seeds").accuracies.values()
    assert min(np.mean(softmax), np.mean(svm)) > 0.82 and max(np.std(softmax), np.std(svm)) < 0.01
    assert abs(np.mean(softmax) - np.mean(svm)) < 0.02
    assert round(run.to("standard_error =").standard_error, 2) == 0.01 or dataset == "full"
    tested = run.to("test accuracy").accuracy(run.W, run.X_test, run.y_test)
    assert abs(tested - 0.842) < {"sample": 0.02, "full": 0.005}[dataset]
    assert run.names[run.to("hardest class").counts.diagonal().argmin()] == "Shirt"
    runner_up = run.to("wrong = ").P[run.wrong].argsort(axis=1)[:, -2]
    assert 0.6 < np.mean(runner_up == run.y_test[run.wrong]) < 0.73


def test_a_replay_shows_the_very_step_that_was_typed():
    path, X, y, _ = replay_inputs()
    for step in 1, 137, 250:
        (explorer := make("replay")).set(step=step)
        assert f"{np.mean((X @ path[step]).argmax(axis=1) == y):.1%}" in drawn(explorer)


# Answers to the exercises, by a model that saw only the tasks.


def precision_and_recall__wrong_swapped_axes(counts):
    return np.diag(counts) / counts.sum(axis=1), np.diag(counts) / counts.sum(axis=0)


def precision_and_recall__wrong_keepdims(counts):
    hits = np.diag(counts)
    return hits / counts.sum(axis=0, keepdims=True), hits / counts.sum(axis=1, keepdims=True)


def precision_and_recall__wrong_macro_average(counts):
    hits = np.diag(counts)
    return np.mean(hits / counts.sum(axis=0)), np.mean(hits / counts.sum(axis=1))


def precision_and_recall__wrong_integer_buffers(counts):
    precision, recall = np.zeros_like(counts[0]), np.zeros_like(counts[0])
    for k in range(len(counts)):
        precision[k] = counts[k, k] / counts[:, k].sum()
        recall[k] = counts[k, k] / counts[k].sum()
    return precision, recall


def precision_and_recall__wrong_hits_twice(counts):
    tp, fp, fn = np.diag(counts), counts.sum(axis=0), counts.sum(axis=1)
    return tp / (tp + fp), tp / (tp + fn)


def precision_and_recall__wrong_aliased(counts):
    precision = recall = np.zeros(len(counts))
    for k in range(len(counts)):
        precision[k] = counts[k, k] / counts[:, k].sum()
        recall[k] = counts[k, k] / counts[k].sum()
    return precision, recall


def precision_and_recall__wrong_rounded(counts):
    hits = np.diag(counts)
    return np.round(hits / counts.sum(axis=0), 3), np.round(hits / counts.sum(axis=1), 3)


def precision_and_recall__wrong_clears_diagonal(counts):
    tp = np.diag(counts).copy()
    np.fill_diagonal(counts, 0)
    return tp / (tp + counts.sum(axis=0)), tp / (tp + counts.sum(axis=1))


def precision_and_recall__right_stacked(counts):
    return np.diag(counts) / np.stack([counts.sum(axis=0), counts.sum(axis=1)])


def precision_and_recall__right_python_lists(counts):
    rows = counts.tolist()
    precision = [column[k] / sum(column) for k, column in enumerate(zip(*rows))]
    return precision, [row[k] / sum(row) for k, row in enumerate(rows)]


def precision_and_recall__right_normalized_diagonals(counts):
    by_column, by_row = counts / counts.sum(axis=0), counts / counts.sum(axis=1)[:, None]
    print(by_row)
    return [by_column.diagonal(), by_row.diagonal()]


def standardize__wrong_only_mean(X_train, X_new):
    return (X_new - X_train.mean(axis=0)) / X_train.std(axis=0)


def standardize__wrong_only_constant(X_train, X_new):
    spread = X_train.std(axis=0)
    return (X_new - X_new.mean(axis=0)) / np.where(spread == 0, 1, spread)


def standardize__wrong_epsilon(X_train, X_new):
    return (X_new - X_train.mean(axis=0)) / (X_train.std(axis=0) + 1e-8)


def standardize__wrong_zeroes_constant(X_train, X_new):
    spread = X_train.std(axis=0)
    centred = X_new - X_train.mean(axis=0)
    return np.divide(centred, spread, out=np.zeros_like(centred), where=spread > 0)


def standardize__wrong_isclose_variance(X_train, X_new):
    var = X_train.var(axis=0)
    return (X_new - X_train.mean(axis=0)) / np.sqrt(np.where(np.isclose(var, 0), 1, var))


def standardize__wrong_loop_skips_constant(X_train, X_new):
    out = X_new.copy()
    for j in range(X_new.shape[1]):
        if X_train[:, j].std() > 0:
            out[:, j] = (X_new[:, j] - X_train[:, j].mean()) / X_train[:, j].std()
    return out


def standardize__wrong_sample_std(X_train, X_new):
    spread = X_train.std(axis=0, ddof=1)
    return (X_new - X_train.mean(axis=0)) / np.where(spread > 0, spread, 1)


def standardize__wrong_only_zero_columns(X_train, X_new):
    spread = X_train.std(axis=0)
    spread[(X_train == 0).all(axis=0)] = 1
    return (X_new - X_train.mean(axis=0)) / spread


def standardize__right_add_boolean(X_train, X_new):
    return (X_new - X_train.mean(axis=0)) / (X_train.std(axis=0) + (np.ptp(X_train, axis=0) == 0))


def standardize__right_column_loop(X_train, X_new):
    columns = []
    for train, new in zip(X_train.T, X_new.T):
        if len(set(train)) == 1:
            print("constant column:", train[0])
            columns.append(new - train[0])
        else:
            columns.append((new - train.mean()) / train.std())
    return np.column_stack(columns)


def standardize__right_small_threshold(X_train, X_new):
    out, spread = X_new - X_train.mean(axis=0), X_train.std(axis=0)
    return np.divide(out, spread, out=out, where=spread > 1e-9)


def momentum_epoch__wrong_in_place(W, X, y, step_size, batch_size):
    V = np.zeros_like(W)
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        V = 0.9 * V + dW
        W -= step_size * V
    return W


def momentum_epoch__wrong_drops_last(W, X, y, step_size, batch_size):
    V = 0
    for b in range(len(X) // batch_size):
        part = slice(b * batch_size, (b + 1) * batch_size)
        V = 0.9 * V + su.softmax_loss(W, X[part], y[part], 0)[1]
        W = W - step_size * V
    return W


def momentum_epoch__wrong_moving_average(W, X, y, step_size, batch_size):
    V = 0
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        V = 0.9 * V + 0.1 * dW
        W = W - step_size * V
    return W


def momentum_epoch__wrong_stale_weights(W, X, y, step_size, batch_size):
    V, new = 0, W.copy()
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        V = 0.9 * V + dW
        new -= step_size * V
    return new


def momentum_epoch__wrong_array_split(W, X, y, step_size, batch_size):
    V = 0
    for part in np.array_split(np.arange(len(X)), math.ceil(len(X) / batch_size)):
        V = 0.9 * V + su.softmax_loss(W, X[part], y[part], 0)[1]
        W = W - step_size * V
    return W


def momentum_epoch__wrong_remembers_one_gradient(W, X, y, step_size, batch_size):
    previous = 0
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        W = W - step_size * (0.9 * previous + dW)
        previous = dW
    return W


def momentum_epoch__wrong_divides_by_batch_size(W, X, y, step_size, batch_size):
    V = 0
    for i in range(0, len(X), batch_size):
        Xb, yb = X[i : i + batch_size], y[i : i + batch_size]
        V = 0.9 * V + Xb.T @ (su.softmax(Xb @ W) - np.eye(W.shape[1])[yb]) / batch_size
        W = W - step_size * V
    return W


def momentum_epoch__wrong_unshifted_softmax(W, X, y, step_size, batch_size):
    V = 0
    for i in range(0, len(X), batch_size):
        Xb, yb = X[i : i + batch_size], y[i : i + batch_size]
        E = np.exp(Xb @ W)
        G = E / E.sum(axis=1, keepdims=True) - np.eye(W.shape[1])[yb]
        V = 0.9 * V + Xb.T @ G / len(yb)
        W = W - step_size * V
    return W


def momentum_epoch__right_heavy_ball(W, X, y, step_size, batch_size):
    previous = W
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        W, previous = W - step_size * dW + 0.9 * (W - previous), W
    return W


def momentum_epoch__right_gradient_history(W, X, y, step_size, batch_size):
    history = []
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        history.append(dW)
        print("minibatch", len(history))
        W = W - step_size * sum(0.9**age * g for age, g in enumerate(reversed(history)))
    return W


def momentum_epoch__right_while_own_gradient(W, X, y, step_size, batch_size):
    W, step = W.copy(), np.zeros(W.shape)
    while len(y):
        Xb, yb, X, y = X[:batch_size], y[:batch_size], X[batch_size:], y[batch_size:]
        G = scipy.special.softmax(Xb @ W, axis=1) - np.eye(W.shape[1])[yb]
        step = 0.9 * step - step_size * Xb.T @ G / len(yb)
        W += step
    return W
