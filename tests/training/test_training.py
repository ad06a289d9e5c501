import tracemalloc
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from softmax_utils import (
    DivergenceError,
    cross_entropy,
    gradient_check,
    hinge,
    load_fashion_mnist,
    softmax,
    train,
)
from softmax_utils.datasets import clouds, spiral
from softmax_utils.maths.gradients import cross_entropy_gradient
from softmax_utils.training.defaults import choose_settings
from softmax_utils.training.features import principal_axes
from softmax_utils.training.stopping import best_epoch
from softmax_utils.training.tables import as_table

X, y = clouds()
LOSSES = ["softmax", "svm"]
TABLES = {
    "iris": lambda: datasets.load_iris(return_X_y=True),
    "wine": lambda: datasets.load_wine(return_X_y=True),
    "cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "digits": lambda: datasets.load_digits(return_X_y=True),
    "100 classes": lambda: datasets.make_blobs(5000, 5, centers=100, random_state=1),
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("table", TABLES)
def test_within_two_points_of_scikit_learn(table, loss):
    gaps = []
    for seed in (1, 2, 3):  # one split of a small table is too noisy to compare on
        A, B, a, b = train_test_split(*TABLES[table](), test_size=0.4, random_state=seed)
        peer = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(A, a)
        gaps.append(peer.score(B, b) - train(A, a, loss=loss).score(B, b))
    assert np.mean(gaps) <= 0.02


RAW = {
    "large offset": X + 1e12,
    "wild scales": X * [1e-100, 1e100],
    "wild float32 scales": (X * [1e-25, 1e25]).astype("f4"),
    "constant columns": np.column_stack([X, np.zeros(90), np.full(90, 0.1)]),
    "repeated columns": np.tile(X, 60),
    "uint8": (X * 30 + 128).astype("u1"),
    "int64 timestamps": (X * 1e6).astype("i8") + 1_700_000_000_000_000_000,
    "float16": (X * 1e4).astype("f2"),
    "the largest floats": X / abs(X).max() * 1e308,
    "the largest float32": (X / abs(X).max() * 3e38).astype("f4"),
    "a subnormal column": np.column_stack([X, 1e-44 * X[:, 0]]).astype("f4"),
    "column-major": np.asfortranarray(X),
    "an Arrow table": pyarrow.table({"a": X[:, 0], "b": X[:, 1]}),
    "lists": X.tolist(),
    "mixed table": pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "c": X[:, 0] > 0}),
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("kind", RAW)
def test_raw_features(kind, loss):
    assert train(RAW[kind], y, loss=loss, epochs=100).score(RAW[kind], y) > 0.98


@pytest.mark.parametrize("names", [["cat", "ant", "bee"], [7, -1, 100], [0.5, 1.5, 2.5]])
@pytest.mark.parametrize("wrap", [list, pd.Series, pd.Categorical, pd.DataFrame])
def test_predict_returns_the_users_labels(names, wrap):
    labels = [names[k] for k in y]
    model = train(X, wrap(labels), epochs=50)
    assert model.predict(X).tolist() == labels
    assert model.classes[model.predict_proba(X).argmax(axis=1)].tolist() == labels
    assert model.score(X, wrap(labels)) == 1


@pytest.mark.parametrize(
    "column", [0.1 * np.arange(1, 91) / np.arange(1, 91), np.diff(np.arange(91) * 0.1)]
)
def test_rounding_noise_is_not_a_feature(column):
    table = np.column_stack([X, column])
    assert np.ptp(column) > 0 and train(table, y, epochs=50).score(table.astype("f4"), y) == 1


def test_constant_features_learn_the_class_shares():
    model = train(np.ones((100, 2)), [0] * 70 + [1] * 30)
    assert model.predict_proba([[1, 1]])[0] == pytest.approx([0.7, 0.3], abs=0.01)


@pytest.mark.parametrize(
    "features, labels, options, message",
    [
        ([[1, 2], [3, np.nan]], [0, 1], {}, "NaN in row 1, column 1"),
        (pd.DataFrame({"age": [1, np.inf]}), [0, 1], {}, "infinity in row 1, column 'age'"),
        (pd.DataFrame({"a": [1, 2], "city": ["x", "y"]}), [0, 1], {}, "'city'.*text"),
        (pd.DataFrame({"a": [True, False], "n": pd.array([1, None])}), [0, 1], {}, "'n'"),
        (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]), [0, 1], {}, "two columns named 'a'"),
        ([1, 2], [0, 1], {}, r"shape \(N, D\)"),
        ([[1], [2]], ["a", "a"], {}, "single class, 'a'"),
        ([[1], [2]], [0, 1, 1], {}, "each of 2 rows"),
        ([[1], [2]], ["a", np.nan], {}, "row 1 is missing"),
        ([[1], [2]], pd.Series(["a", None]), {}, "row 1 is missing"),
        ([[1], [2]], ["a", 1], {}, "mix text and numbers"),
        (X, X[:, 0], {}, "not class labels"),
        (np.empty((0, 2)), [], {}, "empty"),
        (np.empty((2, 0)), [0, 1], {}, "no columns"),
        (X, np.ma.masked_equal(y, 2), {}, "y is a masked array"),
        (np.ma.masked_less(X, 0), y, {}, "X is a masked array"),
        ([[1], [2]], [0, np.nan], {}, "row 1 is missing"),
        ([[1], [2]], np.array(["2020", "NaT"], "M8[Y]"), {}, "row 1 is missing"),
        (scipy.sparse.csr_array(X), y, {}, "sparse.*toarray"),
        (pyarrow.table({"a": [1, None]}), [0, 1], {}, "NaN in row 1, column 'a'"),
        (pd.DataFrame(X), pd.Series(y)[::-1], {}, "same index"),
        (X, y, {"validation": (pd.DataFrame(X), pd.Series(y)[::-1])}, "same index"),
        (X, y, {"hidden": 0}, "hidden"),
        (X, y, {"batch_size": 2.5}, "batch_size"),
        (X, y, {"step_size": [1, 2]}, "step_size must be one number"),
        (X, y, {"label_smoothing": 2}, "label_smoothing"),
        (X, y, {"loss": "hinge"}, "'softmax' or 'svm'"),
        (X, y, {"validation": 0.2}, "a pair"),
        (X, y, {"validation": (X[:0], y[:0])}, "empty"),
        (X, y, {"epochs": 0}, "epochs"),
        (X, y, {"reg": -1}, "reg"),
        (X, y, {"loss": "svm", "label_smoothing": 0.1}, "label_smoothing"),
        (X, y, {"validation": (X, y + 1)}, "label 3 is not among"),
    ],
)
def test_bad_input_is_named(features, labels, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        train(features, labels, **options)


def test_other_columns_are_refused():
    table = pd.DataFrame(X, columns=["a", "b"])
    model = train(table, y, epochs=1)
    with pytest.raises(ValueError, match="no column 'b'"):
        model.predict(table.rename(columns={"b": "c"}))
    with pytest.raises(ValueError, match="a column 'c'"):
        model.predict(table.assign(c=0))
    with pytest.raises(ValueError, match="row 1 of X is so far"):
        model.predict([[0, 0], [1e300, 0]])
    with pytest.raises(ValueError, match="1 columns, but had 2"):
        model.predict(X[:, :1])


@pytest.mark.parametrize("options", [{}, {"loss": "svm"}, {"hidden": 8}])
@pytest.mark.parametrize("step_size", [1e3, 1e30])
def test_divergence_names_the_step_size(options, step_size):
    with pytest.raises(DivergenceError, match="step size"):
        train(*spiral(), step_size=step_size, **options)


def test_an_svm_has_no_probabilities():
    with pytest.raises(ValueError, match="not probabilities"):
        train(X, y, loss="svm", epochs=1).predict_proba(X)


def test_the_seed_alone_fixes_the_model():
    def scores(**options):
        return train(X, y, epochs=3, batch_size=10, hidden=4, **options).scores(X)

    assert np.array_equal(scores(), scores(validation=(X, y)))
    assert not np.array_equal(scores(), scores(seed=1))


@pytest.mark.parametrize("loss, measure", [("softmax", cross_entropy), ("svm", hinge)])
def test_history_holds_what_its_names_say(loss, measure):
    (A, a), (B, b), seen = clouds(spread=1.2), clouds(spread=1.2, seed=1), []

    def watch(step, model):
        seen.append([step, measure(model.scores(A), a), model.score(A, a)])
        seen[-1] += [measure(model.scores(B), b), model.score(B, b)]

    options = {"epochs": 4, "batch_size": 90, "validation": (B, b + 0.0), "callback": watch}
    history = train(A, a, loss=loss, **options).history
    steps, losses, accuracies, *validation = np.transpose(seen)
    assert steps.tolist() == [0, 1, 2, 3, 4] and accuracies[-1] > 0.7
    # One step an epoch: the training figures are from before it, and the others from after.
    assert_allclose([history["loss"], history["accuracy"]], [losses[:-1], accuracies[:-1]], 1e-6)
    after = [history["validation_loss"], history["validation_accuracy"]]
    assert_allclose(after, np.array(validation)[:, 1:], 1e-6)


def test_history_averages_over_minibatches():
    model = train(X[:70], y[:70], epochs=2, batch_size=8, step_size=0)
    assert_allclose(model.history["loss"], cross_entropy(model.scores(X[:70]), y[:70]), 1e-6)
    assert_allclose(model.history["accuracy"], 30 / 70)


def test_a_run_that_ends_worse_than_it_began_is_refused():
    with pytest.raises(DivergenceError):  # the weights stay far too small to overflow
        train(*spiral(), epochs=2, batch_size=300, step_size=1000)


def test_smoothed_labels_are_learned_as_such():
    P = train(X, y, label_smoothing=0.6).predict_proba(X)
    assert P.dtype == np.float64 and 0.55 < P.max(axis=1).mean() < 0.6


def test_the_progress_bar_and_the_models_description(capsys):
    assert repr(train(X, y, epochs=3, hidden=4)) == "<softmax model: 2 -> 4 -> 3>"
    assert not capsys.readouterr().out
    train(X, y, epochs=3, progress=True)
    assert "3/3" in capsys.readouterr().out


@pytest.mark.parametrize(
    "N, D, expected",
    [
        (100, 2, (1000, 2048, 0.005)),
        (50_000, 1000, (20, 512, 0.0008)),
        (1000, 500, (500, 512, 0.001)),
    ],
)
def test_a_networks_defaults(N, D, expected):
    network = SimpleNamespace(weights=[np.zeros((D, 1)), None])
    assert choose_settings(network, N, N, None, None, None) == pytest.approx(expected)


def test_a_network_starts_with_float32_hidden_values_of_size_one(sample):
    model = train(*sample.validation, hidden=50, epochs=1, batch_size=1500, step_size=0)
    Z = model.standardize(sample.validation.X.astype(float))
    assert np.std(Z @ model.weights[0]) == pytest.approx(1, abs=0.15)
    assert {part.dtype for part in [Z, *model.weights, *model.biases]} == {np.dtype("f4")}


def test_the_trial_has_the_settings_of_the_real_run(monkeypatch):
    trials = []
    monkeypatch.setattr(
        "softmax_utils.training.loop.best_epoch", lambda trial, *_: trials.append(trial) or 1
    )
    options = {"hidden": 3, "seed": 4, "step_size": 0.5, "reg": 0.1, "batch_size": 9}
    options |= {"loss": "softmax", "label_smoothing": 0.2}
    assert len(train(X, y, **options).history["loss"]) == 1
    assert trials[0].keywords == options | {"epochs": 100}


@pytest.mark.parametrize("row, column", [(49, 0), (3, 0), (200, 23), (77, 7)])
def test_a_typo_does_not_stop_a_network_from_learning(row, column):
    X, y = datasets.load_breast_cancer(return_X_y=True)
    X[row, column] *= 100
    assert train(X, y, hidden=32).score(X, y) > 0.96


def test_rows_of_one_class_do_not_choose_the_epoch():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    few = np.r_[np.flatnonzero(y == 0)[:4], np.flatnonzero(y == 1)[:11]]
    assert len(train(X[few], y[few], hidden=32).history["loss"]) == 1000


def test_one_wild_row_does_not_choose_the_epoch():
    labels = np.repeat([0, 1], [450, 50])

    def trial(table, kept, callback, **_):
        assert np.bincount(kept).tolist() == [360, 40]
        for step, (usual, wild) in enumerate([(0, 0), (0.5, 1), (0.2, 1e6), (0.3, 1)]):
            callback(step, SimpleNamespace(scores=lambda _, L=(wild, usual): np.repeat(L, [1, 99])))

    def loss(F, *_, reduction="mean"):
        return F if reduction == "none" else np.log(2)

    trial = partial(trial, seed=0, batch_size=400)
    assert best_epoch(trial, loss, np.ones(2), as_table(labels[:, None]), labels) == 2


def test_the_axes_of_a_long_wide_table_take_little_room_and_never_change():
    Z = np.random.default_rng(0).normal(size=(5000, 1030)).astype("f4")
    first, second = (principal_axes(Z.__getitem__, *Z.shape).blocks for _ in range(2))
    assert [len(block) for block in first] == [515, 515]
    assert_array_equal(first, second)


def test_columns_are_matched_by_name():
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], 1.0: 0})
    model = train(table, y, epochs=5)
    for other in table[[1.0, "b", "a"]], table.rename(columns={1.0: 1}), table.to_numpy():
        assert_array_equal(model.scores(other), model.scores(table))
    history = train(table, y, epochs=5, validation=(table[["b", 1.0, "a"]], y)).history
    assert history["validation_accuracy"][-1] == model.score(table, y) > 0.9
    with pytest.raises(ValueError, match="same index"):
        model.score(table, pd.Series(y)[::-1])


@pytest.mark.parametrize("values", [["u", "v", None], [1.5, 2.5, np.nan], pd.array([1, 2, None])])
def test_a_column_named_for_missing_values(values):
    dummies = pd.get_dummies(pd.Series(values).iloc[y], dummy_na=True)
    assert train(dummies, y, epochs=20).score(dummies.iloc[:, ::-1], y) == 1


@pytest.mark.parametrize("classes", [2, 3])
def test_the_default_objective_is_scikit_learns_with_free_biases(classes):
    A, a = (part[: 30 * classes - 20] for part in clouds(spread=1.5))
    peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8)).fit(A, a)
    assert_allclose(train(A, a).predict_proba(A), peer.predict_proba(A), atol=2e-3)
    assert_allclose(train(A, a, reg=1e4).predict_proba(A)[0], np.bincount(a) / len(a), atol=2e-3)


def test_the_first_step_is_what_step_size_is_said_to_mean():
    seen = []

    def watch(step, model):
        seen.append((model.weights[0].copy(), model.biases[0].copy()))

    options = {"epochs": 10, "batch_size": 4, "step_size": 2, "callback": watch}
    train([[0], [1], [2], [9]], [0, 0, 0, 1], **options)
    assert_allclose(softmax(seen[0][1]), [0.75, 0.25], 1e-6)
    assert_allclose(seen[1][0], 2 * 0.1 * (0 + 3 / 10) * np.array([[-1, 1]]), 1e-5)


@pytest.mark.parametrize(
    "shape, options, epochs, steps",
    [
        ((100, 2), {}, 1000, 1000),
        ((5000, 2), {}, 334, 1002),
        ((1000, 800), {}, 250, 1000),
        ((1000, 2), {"epochs": 2}, 2, 200),
        ((1000, 400), {}, 500, 1000),
        ((3000, 2), {"batch_size": 10}, 5, 1500),
    ],
)
def test_the_length_of_a_run(shape, options, epochs, steps):
    taken, labels = [], np.arange(shape[0]) % 2
    model = train(np.ones(shape), labels, callback=lambda step, _: taken.append(step), **options)
    assert (len(model.history["loss"]), taken[-1]) == (epochs, steps)


def test_wide_tables_are_rotated_in_groups_that_are_each_decorrelated():
    Z = np.random.default_rng(0).normal(size=(200, 301)).cumsum(axis=1)
    axes = principal_axes(Z.__getitem__, 200, 301)
    assert_allclose(axes @ (axes.T @ Z.T), Z.T, atol=1e-9)
    for group in np.array_split(axes.T @ Z.T, 3):
        assert_allclose(group @ group.T, np.diag(np.sum(group**2, axis=1)), atol=1e-6)


def test_a_network_stops_early_only_if_it_chooses_its_own_epochs():
    rng = np.random.default_rng(0)
    noise, labels = rng.normal(size=(200, 10)), rng.integers(0, 2, 200)
    guesser = train(noise, labels, hidden=32)
    assert 0 < len(guesser.history["loss"]) < 100 and guesser.score(noise, labels) < 0.8
    assert train(noise, labels, hidden=32, epochs=300).score(noise, labels) > 0.9
    corners = [[0, 0], [0, 1], [1, 0], [1, 1]]  # too few rows to hold any out
    assert train(corners, [0, 1, 1, 0], hidden=32, reg=0.01).score(corners, [0, 1, 1, 0]) == 1


@pytest.mark.parametrize("loss", LOSSES)
def test_a_hidden_layer_learns_the_spiral(loss):
    assert train(*spiral(), loss=loss, hidden=64).score(*spiral(seed=1)) > 0.95


@pytest.mark.parametrize("layer", [0, 1])
def test_backpropagation_with_smoothing(layer):
    model = train(X, y, hidden=5, epochs=3)

    def objective(W):
        model.weights[layer] = W
        *inputs, scores = model.forward(X)
        loss = cross_entropy(scores, y, label_smoothing=0.1, reduction="sum")
        G = cross_entropy_gradient(scores, y, 0.1)
        return loss + 0.3 * np.sum(W**2), model.backward(inputs, G, 0.3)[layer]

    assert gradient_check(objective, model.weights[layer]).passed


@pytest.mark.parametrize(
    "wrap, copies", [(np.asarray, 0), (lambda X: pd.DataFrame(X).astype({0: bool, 1: "f8"}), 1)]
)
def test_float32_copies_made_by_training(wrap, copies):
    rng = np.random.default_rng(0)
    pixels = rng.integers(0, 256, (100_000, 200), np.uint8)
    table = wrap(pixels)
    tracemalloc.start()
    train(table, pixels[:, 2] > 127, epochs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < copies * 4 * pixels.size + 30e6


@pytest.mark.slow
@pytest.mark.parametrize("options, target", [({}, 0.842), ({"hidden": 256}, 0.89)])
def test_all_of_fashion_mnist(options, target):
    data = load_fashion_mnist("full")
    assert train(*data.train, **options).score(*data.test) >= target
