"""Class weights, ignored labels, leading axes and the binary loss."""

import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler

import softmax_utils as su
from softmax_utils import explorers
from softmax_utils.calibration import reliability

rng = np.random.default_rng(0)


def test_a_whole_weight_is_that_many_copies():
    F, y, w = rng.normal(size=(9, 3)), rng.integers(0, 3, 9), np.array([1, 0, 3])
    copies = su.cross_entropy(F.repeat(w[y], axis=0), y.repeat(w[y]))
    assert_allclose(su.cross_entropy(F, y, weight=w), copies)
    assert_allclose(copies, log_loss(y, su.softmax(F), sample_weight=w[y], labels=[0, 1, 2]))


@pytest.mark.parametrize("rows", [4, 70_000])
@pytest.mark.parametrize("junk", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("dtype, ignore", [(int, -100), (np.uint8, 255), (float, -1), (int, 1)])
def test_an_ignored_row_may_hold_anything(rows, junk, dtype, ignore):
    F, y = rng.normal(size=(rows, 3)), (2 * rng.integers(0, 2, rows)).astype(dtype)
    F[::2], y[::2] = junk, ignore
    given = y.copy()
    assert_allclose(su.cross_entropy(F, y, ignore_index=ignore), su.cross_entropy(F[1::2], y[1::2]))
    assert np.array_equal(y, given)


def test_tiny_losses_keep_their_digits_and_a_zero_weight_cancels_inf():
    loss = su.cross_entropy([[[40, 0], [0, 0]]], [[0, -100]], weight=[3, 1], ignore_index=-100)
    assert_allclose(loss, 4.248354255291589e-18, rtol=1e-15)
    assert su.cross_entropy([[-np.inf, 0], [0, 0]], [0, 1], weight=[0, 1]) == np.log(2)
    assert su.cross_entropy([0, 800], 0) == su.cross_entropy([0, 800], [1, 0]) == 800
    assert su.cross_entropy(np.zeros((2, 3)), [-100] * 2, ignore_index=-100, reduction="sum") == 0


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_the_binary_loss_is_exact(dtype):
    z = np.array([0, 1e-3, 1, 9, 40, 700, 6e4], dtype)
    z, t = np.meshgrid([*z, *-z], [0, 2.0**-40, 0.25, 1 - 2.0**-40, 1])
    with mpmath.workdps(400):
        exact = [
            float(b * mpmath.log1p(mpmath.exp(-a)) + (1 - b) * mpmath.log1p(mpmath.exp(a)))
            for a, b in zip(*(map(mpmath.mpf, v.astype(float).flat) for v in (z, t)), strict=True)
        ]
    losses, info = su.binary_cross_entropy(z, t, reduction="none"), np.finfo(dtype)
    assert losses.dtype == dtype
    assert_allclose(losses.ravel(), exact, rtol=4 * info.eps, atol=info.tiny)


def test_the_binary_loss_at_infinity_and_nan():
    z, t = [np.inf, -np.inf, np.inf, -np.inf, np.nan, np.nan], [1, 0, 0.5, 1, 0, 1]
    assert_allclose(
        su.binary_cross_entropy(z, t, reduction="none"), [0, 0, np.inf, np.inf, np.nan, np.nan]
    )


F23, F234 = np.zeros((2, 3)), np.zeros((2, 3, 4))


@pytest.mark.parametrize(
    "function, arguments, options, message",
    [
        (su.cross_entropy, (F23, [-100, -100]), {"ignore_index": -100}, "padding"),
        (su.cross_entropy, (F23, [0, 0]), {"weight": [0, 1, 1]}, "weight of 0"),
        (su.cross_entropy, (F23, [0, -100]), {}, "pass ignore_index=-100"),
        (su.cross_entropy, (F23, [-100, 3]), {"ignore_index": -100}, "label 3 in row 1"),
        (su.cross_entropy, (F23, [0, 1]), {"ignore_index": [0]}, "one whole number"),
        (su.cross_entropy, (F23, F23 + 1 / 3), {"ignore_index": 0}, "needs labels"),
        (su.cross_entropy, (F23, [0, 1]), {"weight": [1, 1]}, "each of 3 classes"),
        (su.cross_entropy, (F23, [0, 1]), {"weight": [1, -1, 1]}, "at least 0"),
        (su.cross_entropy, (F23, [0, 1]), {"weight": [1, np.nan, 1]}, "finite"),
        (su.cross_entropy, (F234, np.zeros((2, 4), int)), {}, "Classes go last"),
        (su.cross_entropy, (F234, np.zeros((3, 2), int)), {}, r"shape \(2, 3\)"),
        (su.cross_entropy, (F234, [0, 1, 2]), {}, r"shape \(2, 3\)"),
        (su.cross_entropy, (F23, 0), {}, r"shape \(2,\)"),
        (su.cross_entropy, ([[0, 0], [-np.inf] * 2], [9, 0]), {"ignore_index": 9}, "row 1"),
        (su.cross_entropy, (F23, ["cat", "dog"]), {}, "model.encode"),
        (reliability, (F23 + 1 / 3, pd.Series(["cat", "dog"])), {}, "model.encode"),
        (su.binary_cross_entropy, ([[1], [2]], [0, 1]), {}, "must match"),
        (su.binary_cross_entropy, ([1, 2], [-1, 1]), {}, "one is -1"),
        (su.binary_cross_entropy, ([1, 2], [np.nan, 1]), {}, "one is nan"),
        (su.binary_cross_entropy, ([], []), {}, "empty"),
        (su.train, (F23, ["a", "b"]), {"class_weight": "balance"}, "'balanced' or a dict"),
        (su.train, (F23, ["a", "b"]), {"class_weight": [1, 2]}, "'balanced' or a dict"),
        (su.train, (F23, ["a", "b"]), {"class_weight": {1: 2}}, "names 1"),
        (su.train, (F23, ["a", "b"]), {"class_weight": {"a": -1}}, "at least 0"),
        (su.train, (F23, ["a", "b"]), {"class_weight": {"a": 0}}, "two classes"),
    ],
)
def test_bad_input_is_named(function, arguments, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        function(*arguments, **options)


def long_tailed(N, K):
    rng = np.random.default_rng(K)
    X = rng.normal(size=(N, 6))
    F = X @ rng.normal(0, 0.5, (6, K)) + np.linspace(0, -4.5, K) + rng.gumbel(size=(N, K))
    return StandardScaler().fit_transform(X), np.array(list("abcd"))[F.argmax(axis=1)]


@pytest.mark.parametrize("N, K", [(6000, 2), (400, 4)])
@pytest.mark.parametrize("weights", ["balanced", {"b": 20}, {"a": 0.01, "b": 0.05}])
def test_class_weight_gives_scikit_learns_model(N, K, weights):
    X, y = long_tailed(N, K)
    peer = LogisticRegression(class_weight=weights, tol=1e-9, max_iter=1000).fit(X, y)
    model = su.train(X, y, class_weight=weights, validation=(X, y))
    assert abs(model.predict_proba(X) - peer.predict_proba(X)).max() < 0.01
    assert_allclose(model.history["loss"][-1], model.history["validation_loss"][-1], rtol=0.01)


@pytest.mark.parametrize("options", [{}, {"loss": "svm"}, {"hidden": 16}, {"label_smoothing": 0.1}])
def test_balanced_weights_find_a_rare_class(options):
    X, y = long_tailed(6000, 2)
    plain, balanced = (su.train(X, y, class_weight=w, **options) for w in (None, "balanced"))
    assert (
        plain.score(X[y == "b"], y[y == "b"]) < 0.3
        and balanced.score(X[y == "b"], y[y == "b"]) > 0.65
    )


def test_a_class_of_weight_zero_is_never_predicted():
    X, y = long_tailed(400, 4)
    assert "a" not in su.train(X, y, class_weight={"a": 0}).predict(X)


def test_a_model_with_text_labels_can_be_calibrated():
    X, y = long_tailed(2000, 4)
    model = su.train(X, pd.Series(y))
    numbers = model.encode(pd.Series(y))
    assert np.array_equal(model.classes[numbers], y)
    assert reliability(model.predict_proba(X), numbers).error < 0.03
    assert explorers.temperature_scaling(model.scores(X), numbers).still()
    with pytest.raises(ValueError, match="'e' is not among"):
        model.encode(["a", "e"])


def test_a_series_of_weights_goes_by_its_index():
    y, F = pd.Series([1, 1, 1, 0]), [[0, 2]] * 4
    assert su.cross_entropy(F, y, weight=1 / y.value_counts()) == pytest.approx(1.126928)
    for index in ["b", "a"], [1, 2], [0, 0]:
        with pytest.raises(ValueError, match="weight has the index"):
            su.cross_entropy(F, y, weight=pd.Series([1, 3], index))


def test_other_labelled_inputs_are_not_paired_out_of_order():
    table = pd.DataFrame([[1.0, 2.0]], columns=["a", "b"])
    with pytest.raises(ValueError, match="different orders"):
        su.softmax(table, where=pd.Series({"b": True, "a": False}))
    with pytest.raises(ValueError, match="same features"):
        su.softmax_loss(pd.DataFrame(np.eye(2), index=["b", "a"]), table, [0])


def test_advice_on_padding_can_be_followed():
    F, y = np.eye(2), [0, -100]
    for function, first in (su.hinge, [F]), (su.softmax_loss, [F, F]), (su.svm_loss, [F, F]):
        with pytest.raises(ValueError, match="padding, leave those rows out$"):
            function(*first, y)
