import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from numpy import inf, nan
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from softmax_utils import cross_entropy, gradient_check, hinge, softmax, softmax_loss, svm_loss

rng = np.random.default_rng(0)


@pytest.mark.parametrize(
    "scores, targets, expected",
    [
        ([[1000, 999], [1, 0]], [0, 0], 0.3132616875182228),
        ([[0, 800]], [0], 800),
        ([[40, 0]], [0], 4.248354255291589e-18),
        ([[-inf, 0]], [[0, 1]], 0),
        ([[-inf, 0]], [0], inf),
        ([[inf, 0]], [0], 0),
        ([[2, 0], [0, 2]], [[0], [1]], 0.1269280110429725),
        ([[2, 0], [0, 2]], [0.0, 1.0], 0.1269280110429725),
        ([[2, 0], [0, 2]], [False, True], 0.1269280110429725),
        ([[0, 1e308]] * 4, [0] * 4, 1e308),
    ],
)
def test_cross_entropy_values(scores, targets, expected):
    assert_allclose(cross_entropy(scores, targets), expected, rtol=1e-14)


@pytest.mark.parametrize("K", [3, 50])
def test_labels_targets_and_smoothing_agree(K):
    F, y = rng.normal(size=(30_000, K)), rng.integers(0, K, 30_000)
    Y = np.eye(K)[y]
    assert_allclose(cross_entropy(F, y), log_loss(y, softmax(F)))
    assert_allclose(cross_entropy(F, Y, reduction="sum"), len(y) * cross_entropy(F, y))
    for targets in (y, Y):
        smoothed = cross_entropy(F, targets, label_smoothing=0.2)
        assert_allclose(smoothed, cross_entropy(F, 0.8 * Y + 0.2 / K))


@pytest.mark.parametrize("loss", [cross_entropy, hinge])
def test_dtypes_nan_and_read_only_input(loss):
    F = np.array([[1, nan], [1, 2]], np.float16)
    F.flags.writeable = False
    losses = loss(F, [0, 0], reduction="none")
    assert losses.dtype == np.float16 and np.isnan(losses).tolist() == [True, False]
    assert loss(np.uint8([[1, 2]]), [1]) == loss([[1.0, 2.0]], [1])
    assert loss(np.empty((0, 2)), [], reduction="sum") == 0


def test_hinge_values():
    assert hinge([[5, 0, 0]], [0]) == 0
    assert hinge([[2, 1.5, 3]], [0], margin=2) == 4.5
    assert hinge([[inf, 0, -inf]], [0]) == 0


@pytest.mark.parametrize("loss", [cross_entropy, hinge])
@pytest.mark.parametrize(
    "rows, labels, options, message",
    [
        (2, [0, -1], {}, "label -1 in row 1 .* 0 to 2$"),
        (2, [1, 3], {}, "label 3 .* 0 to 2.*1-based"),
        (2, [0, 3], {}, "label 3 .* 0 to 2$"),
        (2, [0, 0.5], {}, "label 0.5 in row 1 is not a whole number"),
        (2, [0, nan], {}, "whole number"),
        (2, ["a", "b"], {}, "text"),
        (2, [0], {}, "each of 2 rows"),
        (0, [], {}, "empty"),
        (1, [0], {"reduction": "avg"}, "reduction"),
    ],
)
def test_bad_labels_are_named(loss, rows, labels, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        loss(np.zeros((rows, 3)), labels, **options)


@pytest.mark.parametrize("row", [[-0.5, 1.5], [0.5, 0.501], [nan, 1]])
def test_bad_target_probabilities_name_their_row(row):
    with pytest.raises(ValueError, match="target probabilities in row 1"):
        cross_entropy(np.zeros((2, 2)), [[0.5, 0.5], row])


@pytest.mark.parametrize("loss, of_scores", [(softmax_loss, cross_entropy), (svm_loss, hinge)])
@given(st.integers(1, 9), st.integers(1, 4), st.sampled_from([2, 5, 40]), st.integers(0, 999))
def test_gradients(loss, of_scores, N, D, K, seed):
    rng = np.random.default_rng(seed)
    W, X, y = rng.normal(size=(D, K)), rng.normal(size=(N, D)), rng.integers(0, K, N)
    assert_allclose(loss(W, X, y, 0.3)[0], of_scores(X @ W, y) + 0.3 * np.sum(W**2))
    assert gradient_check(lambda W: loss(W, X, y, 0.3), W, entries=10).passed


def test_many_blocks_of_uint8_pixels(sample):
    X, y = sample.train
    W = rng.normal(0, 1e-4, (784, 10))
    loss, dW = softmax_loss(W, X, y)
    assert_allclose(loss, cross_entropy(X @ W, y))
    assert_allclose(dW, X.T @ (softmax(X @ W) - np.eye(10)[y]) / len(y), atol=1e-10)


def test_confident_gradient_keeps_its_digits():
    assert_allclose(
        softmax_loss([[40, 0]], [[1]], [0])[1], [[-np.exp(-40), np.exp(-40)]], rtol=1e-14
    )


def test_scikit_learns_optimum_is_ours():
    X, y, reg = rng.normal(size=(60, 4)), rng.integers(0, 3, 60), 0.05
    peer = LogisticRegression(C=1 / (2 * reg * 60), fit_intercept=False, tol=1e-10).fit(X, y)
    assert_allclose(softmax_loss(peer.coef_.T, X, y, reg)[1], 0, atol=1e-6)


@pytest.mark.parametrize("labels", [[[1], [1]], [0, 0], [0, 1], [[0.2], [0.9]]])
def test_one_output_unit_is_pointed_to_the_binary_loss(labels):
    z = np.array([[-5.0], [3.0]])
    for loss in cross_entropy, hinge:
        with pytest.raises(ValueError, match="binary cross-entropy"):
            loss(z, labels)
    for loss in softmax_loss, svm_loss:
        with pytest.raises(ValueError, match="binary cross-entropy"):
            loss([[1.0]], z, labels)


def test_labels_whose_index_is_in_another_order_are_refused():
    F, y = pd.DataFrame([[2.0, 0], [0, 2]]), pd.Series([0, 1])
    for loss in cross_entropy, hinge, lambda X, y: softmax_loss(np.eye(2), X, y)[0]:
        assert loss(F, y) == loss(F[::-1], y[::-1]) == loss(F, y.set_axis([7, 3]))
        with pytest.raises(ValueError, match="same index"):
            loss(F, y[::-1])
    with pytest.raises(ValueError, match="same columns"):
        cross_entropy(F, pd.get_dummies(y)[[1, 0]])
    with pytest.raises(ValueError, match="same index"):
        softmax(F[0], where=y[::-1] > 0)


def test_float16_targets_may_sum_to_one_only_roughly():
    assert cross_entropy(np.zeros((1, 3)), np.full((1, 3), 1 / 3, "f2")) == pytest.approx(
        1.0986, 1e-3
    )
    with pytest.raises(ValueError, match="sum to 1.5"):
        cross_entropy(np.zeros((1, 3)), np.full((1, 3), 0.5, "f2"))


def test_float16_losses_are_averaged_in_a_wider_type():
    assert cross_entropy(np.float16([[-40000, 40000], [0, 0]]), [0, 0]) == np.float16(40000)


@pytest.mark.parametrize("loss", [softmax_loss, svm_loss])
def test_the_gradients_dtype_and_bad_linear_problems(loss):
    for dtype, wanted in ("f2", "f2"), ("f4", "f4"), ("i8", "f8"):
        assert loss(np.ones((1, 2), dtype), np.ones((1, 1), dtype), [0])[1].dtype == wanted
    assert loss(np.ones((1, 2), "f4"), np.ones((1, 1)), [0])[1].dtype == "f8"
    assert np.isfinite(loss(np.float16([[0, 300]]), np.float16([[300]]), [0])[0])
    for X, reg, message in [
        ([[1, 1]], 0, "agree on D"),
        (np.ones((0, 1)), 0, "empty"),
        ([[1]], -1, "reg"),
    ]:
        with pytest.raises(ValueError, match=message):
            loss([[0, 0]], X, [0] * len(X), reg)
