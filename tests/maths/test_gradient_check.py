"""A verdict of `gradient_check` must be true, or it must say that it has none."""

import math

import numpy as np
import pytest
from numpy import nan

from softmax_utils import cross_entropy, gradient_check, softmax, softmax_loss, svm_loss

rng = np.random.default_rng(0)


@pytest.mark.parametrize("offset", [0, 3e-6, -3e-6, 9.9e-6, 1e-9, 3e-11, -1e-13])
def test_gradient_check_tells_a_kink_from_an_error(offset):
    W = [[1 + offset, 0]]
    result = gradient_check(lambda W: svm_loss(W, [[1]], [0]), W)
    assert result.passed and result.kinks == (2 if abs(offset) < 1e-10 else 0)
    assert not gradient_check(lambda W: (svm_loss(W, [[1]], [0])[0], [[1, -1]]), W)


@pytest.mark.parametrize("dtype", ["f4", "i8"])
@pytest.mark.parametrize("loss", [softmax_loss, svm_loss])
def test_gradient_check_works_in_float64(loss, dtype):
    W, X = rng.integers(-2, 3, (3, 4)).astype(dtype), rng.integers(-2, 3, (20, 3)).astype(dtype)
    y = rng.integers(0, 4, 20)
    assert gradient_check(lambda W: loss(W, X, y, 0.1), W).passed


def test_gradient_check_passes_where_kinks_face_both_ways():
    assert gradient_check(lambda W: svm_loss(W, [[1], [-1]], [0, 1], 0.0), [[1, 0]]).passed


@pytest.mark.parametrize("factor", [1 + 5e-6, 1.001, 0, -1, nan])
def test_gradient_check_fails_a_wrong_gradient(factor):
    result = gradient_check(lambda w: (np.sum(w**3), factor * 3 * w**2), [1.0, 2.0])
    assert result.conclusive and not result.passed


@pytest.mark.parametrize("scale", [1, 1e4, 1e6])
@pytest.mark.parametrize("factor", [1, 0, 2])
def test_gradient_check_does_not_take_a_sharp_bend_for_a_kink(scale, factor):
    def objective(W):
        loss, dW = softmax_loss(W, scale * np.array([[3], [5], [8], [7]]), [0, 1, 1, 0])
        return loss, factor * dW

    assert gradient_check(objective, np.zeros((1, 2))).passed == (factor == 1)


@pytest.mark.parametrize("where, value", [(-1, 0), (0, 0), ((300, 3), nan)])
def test_a_sampled_gradient_check_sees_the_biases_and_any_nan(where, value):
    def objective(W):
        dW = 2 * W
        dW[where] = value
        return np.sum(W**2), dW

    assert not gradient_check(objective, np.ones((785, 10)))


def test_gradient_check_with_huge_weights_and_misuse():
    assert gradient_check(lambda w: (np.sum(w**2), 2 * w), [1e12, -3e11]).passed
    for result, cause in [((1.0, None), "the gradient"), ((None, [1]), "the loss")]:
        with pytest.raises(TypeError, match=f"{cause} must hold real numbers.*None"):
            gradient_check(lambda w, result=result: result, [1])
    for misused in [np.sum, lambda w: (w**2, 2 * w)]:
        with pytest.raises(ValueError, match="must return"):
            gradient_check(misused, [1, 2])


def objectives(rng, dtype):
    """Right gradients of losses that are rounded to `dtype` in different ways."""
    X, y = rng.normal(size=(30, 3)) * 10.0 ** rng.choice([-3, 0, 0, 3]), rng.integers(0, 2, 30)
    scale, offset = 10.0 ** rng.integers(-20, 20), dtype(10 ** rng.integers(0, 5))
    return [
        lambda W: softmax_loss(W.astype(dtype), X.astype(dtype), y, 0.1),
        lambda W: svm_loss(W.astype(dtype), X.astype(dtype), y),
        lambda W: (scale * float(np.sum(W.astype(dtype) ** 2)), scale * 2 * W),
        lambda W: (offset + np.sum(W.astype(dtype) ** 2), 2 * W),
        lambda W: (np.sin(50 * W.astype(dtype)).sum(), 50 * np.cos(50 * W)),
        lambda W: (round(np.sum(W**2), np.finfo(dtype).precision), 2 * W),
        lambda W: (
            float(cross_entropy((X @ W).astype(np.promote_types(dtype, "f4")), y)) + np.sum(W**2),
            softmax_loss(W, X, y, 1)[1],
        ),
    ]


@pytest.mark.parametrize("dtype, fewest", [(np.float64, 24), (np.float32, 0), (np.float16, 0)])
def test_no_verdict_is_wrong_whatever_the_rounding(dtype, fewest):
    rng, passes = np.random.default_rng(1), 0
    for _ in range(4):
        W = rng.normal(size=(3, 2))
        for right in objectives(rng, dtype):
            result = gradient_check(right, W, entries=3)
            assert result.passed or (not result.conclusive and "too few digits" in result.message)
            passes += result.passed
            for factor in 0, 1.01:
                wrong = lambda W, f=right, c=factor: (f(W)[0], c * f(W)[1])  # noqa: E731
                assert not gradient_check(wrong, W, entries=3)
    assert passes >= fewest


@pytest.mark.parametrize(
    "loss",
    [
        lambda w: np.float32(1e20) + np.float32(w @ w),
        lambda w: np.float32(1e8) + np.float32(w @ w),
        lambda w: np.float16(w @ w),
        lambda w: np.float32(w @ w),
        lambda w: 1e18 + w @ w,
        lambda w: w @ w + rng.normal(0, 0.1),
    ],
)
@pytest.mark.parametrize("factor", [0, 2])
def test_too_few_digits_give_no_verdict(loss, factor):
    result = gradient_check(lambda w: (loss(w), factor * w), [1, 2])
    assert not result.passed and not result.conclusive and "compute it in float64" in repr(result)


def test_flat_places():
    assert gradient_check(lambda w: (w @ w, 2 * w), [0, 0]).passed
    assert gradient_check(lambda W: svm_loss(W, [[1]], [0]), [[5, 0]]).passed
    assert "ignores W" in gradient_check(lambda w: (1.0, w), [1, 2]).message


def test_a_loss_with_a_narrow_domain():
    def objective(w):
        return -math.log(w[0]) - math.log(1 - w[0]), 1 / (1 - w) - 1 / w

    assert all(gradient_check(objective, [w]).passed for w in (0.001, 0.5, 0.999))


def test_the_messages():
    def squares(w):
        return w @ w, 2 * w

    assert repr(gradient_check(squares, np.ones(2000), entries=5)).endswith(
        "5 of 2,000 entries agree."
    )
    assert "2 of them at a kink" in repr(gradient_check(lambda w: (abs(w).sum(), w + 1), [0, 0]))
    with pytest.raises(ValueError, match=r"shape \(2, 1\), but W has shape \(2,\)"):
        gradient_check(lambda w: (w @ w, w[:, None]), [1, 2])
    for name in "step", "entries":
        with pytest.raises(ValueError, match=name):
            gradient_check(squares, [1], **{name: 0})


def test_the_tolerance_is_relative_to_the_slope():
    def nearly(w):
        return 1000 * w @ w, 2000.2 * w

    assert gradient_check(nearly, [1, 2], tolerance=2e-4).passed
    assert not gradient_check(nearly, [1, 2], tolerance=5e-5).passed


@pytest.mark.parametrize("scale", [0.001, 0.01, 0.1])
def test_many_kinks_in_float32_never_fail_a_right_gradient(scale):
    rng = np.random.default_rng(0)
    X, V = (rng.normal(size=shape).astype("f4") for shape in [(500, 20), (10, 10)])
    y = rng.integers(0, 10, 500)

    def network(W):
        H = np.maximum(0, X @ W.astype("f4"))
        G = (softmax(H @ V) - np.eye(10)[y]) / len(y)
        return cross_entropy(H @ V, y), X.T @ (G @ V.T * (H > 0))

    for objective in network, lambda W: svm_loss(W.astype("f4"), X, y):
        result = gradient_check(objective, rng.normal(0, scale, (20, 10)), entries=60)
        assert result.passed or not result.conclusive


def test_what_a_failure_or_a_doubt_says():
    failure = gradient_check(lambda w: (w @ w, 2 * w * [1, 0.5]), [1, 3])
    assert failure.message.endswith("(1,): the gradient says 3, but the measured slope is 6.")
    assert "the loss is nan" in gradient_check(lambda w: (nan, w), [1]).message


def test_a_large_loss_hides_neither_a_small_error_nor_a_rounded_part():
    def objective(w, sign=1):
        return 1e7 + 1e3 * w[0] + 1e-3 * w[1] ** 2, [1e3, sign * 2e-3 * w[1]]

    assert gradient_check(objective, [1, 1]) and not gradient_check(
        lambda w: objective(w, -1), [1, 1]
    )
    result = gradient_check(lambda w: (1e5 + float(np.float32(w[0]) ** 2), 2 * w), [0.7])
    assert result.passed or not result.conclusive
