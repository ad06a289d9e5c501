"""The promised error bound, against mpmath, and the invariances."""

import mpmath
import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose

from softmax_utils import cross_entropy, log_softmax, softmax
from softmax_utils.reference import precise_log_softmax


def true_log_softmax(row):
    values = [mpmath.mpf(float(x)) - float(row.max()) for x in row]
    rest = mpmath.fsum(mpmath.exp(v) for k, v in enumerate(values) if k != row.argmax())
    return [v - mpmath.log1p(rest) for v in values]


@mpmath.workdps(50)
def assert_within_bound(row):
    info, K = np.finfo(row.dtype), len(row)
    bound = (float(row.max()) - float(row.min()) + 8) * float(info.eps)
    truth, batch = true_log_softmax(row), np.array([row] * 39)  # enough rows to be transposed
    labels = [0, row.argmax(), K - 1] * 13
    q = np.full(K, 1 / K)
    pairs = [
        *zip(log_softmax(batch)[1], truth, strict=True),
        *zip(softmax(batch)[1], map(mpmath.exp, truth), strict=True),
        *zip(
            cross_entropy(batch, labels, reduction="none"), [-truth[k] for k in labels], strict=True
        ),
        (cross_entropy(batch, [q] * 39), -mpmath.fsum(truth) / K),
    ]
    for got, true in pairs:
        if float(info.tiny) <= abs(true) <= float(info.max):
            assert abs(float(got) / true - 1) <= bound


@given(
    st.sampled_from(["f2", "f4", "f8"]),
    st.sampled_from([2, 3, 10, 17, 32, 33, 64, 65, 200]),
    st.sampled_from([1e-6, 1e-3, 0.3, 3, 30, 300]),
    st.floats(-1000, 1000),
    st.integers(0, 2**32),
)
def test_random_rows(dtype, classes, scale, offset, seed):
    assert_within_bound((np.random.default_rng(seed).normal(offset, scale, classes)).astype(dtype))


@given(st.lists(st.floats(-700, 700), min_size=2, max_size=8))
def test_rows_that_hypothesis_finds_awkward(row):
    assert_within_bound(np.array(row))


@given(st.sampled_from(["f4", "f8"]), st.sampled_from([16, 32, 33, 128]), st.floats(0, 1))
def test_equal_terms_whose_rounding_errors_all_agree(dtype, classes, lead):
    assert_within_bound(np.array([lead] + [0] * (classes - 1), dtype))


@pytest.mark.parametrize("dtype, lead", [("f4", 91), ("f8", 712)])
def test_a_short_row_of_subnormal_terms(dtype, lead):
    assert_within_bound(np.array([lead] + [0] * 63, dtype))


@pytest.mark.parametrize("dtype, lead", [("f4", 95), ("f8", 716), ("f4", 0.1), ("f8", 0.1)])
def test_thousands_of_terms_even_subnormal_ones(dtype, lead):
    assert_within_bound(np.array([lead] + [0] * 5000, dtype))


@given(st.lists(st.integers(-500, 500), min_size=1, max_size=50), st.integers(-(10**9), 10**9))
def test_invariances(row, shift):
    x = np.array(row) / 8
    p = softmax(x)
    assert p.sum() == pytest.approx(1)
    assert np.array_equal(softmax(x + shift), p)
    assert_allclose(softmax(x[::-1]), p[::-1], rtol=1e-14)
    assert_allclose(np.exp(log_softmax(x)), p, rtol=1e-12)


@pytest.mark.parametrize("lead", [1.0, 40.0, 700.0])
def test_the_lessons_reference_agrees_with_mpmath(lead):
    row = np.array([lead, 0])
    with mpmath.workdps(50):
        assert precise_log_softmax(row).tolist() == [float(v) for v in true_log_softmax(row)]
