import numpy as np
import pytest
from numpy.testing import assert_allclose

from softmax_utils import softmax
from softmax_utils.sampling import filtered


@pytest.mark.parametrize(
    "options, kept",
    [
        ({}, [2, 5, 3]),
        ({"top_k": 2}, [0, 5, 3]),
        ({"top_p": 0.5}, [0, 1, 0]),
        ({"top_p": 0.51}, [0, 5, 3]),
    ],
)
def test_sampling_filters(options, kept):
    assert_allclose(filtered(np.log([0.2, 0.5, 0.3]), **options), np.divide(kept, sum(kept)))


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_narrow_floats_keep_as_many_classes_as_float64(dtype):
    scores = np.random.default_rng(0).normal(0, 1, 50_000).astype(dtype)
    P = filtered(scores, top_p=0.9)
    assert P.dtype == dtype
    assert np.array_equal(P > 0, filtered(scores.astype(float), top_p=0.9) > 0)


@pytest.mark.parametrize("options", [{}, {"top_p": 0.9}, {"top_k": 1}, {"temperature": 0}])
def test_a_nan_spoils_its_own_row(options):
    P = filtered([[1, 2, np.nan], [1, 2, 3]], **options)
    assert np.isnan(P[0]).all()
    assert_allclose(P[1], filtered([1, 2, 3], **options))


@pytest.mark.parametrize("name, value", [("top_k", 0), ("top_k", 1.5), ("top_p", 0), ("top_p", 2)])
def test_bad_settings_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        filtered([1, 2], **{name: value})


@pytest.mark.parametrize(
    "options, kept",
    [
        ({"temperature": 0.5}, [4, 25, 9]),
        ({"temperature": 0.5, "top_p": 0.6}, [0, 1, 0]),
        ({"top_k": 2, "top_p": 0.6}, [0, 1, 0]),
    ],
)
def test_temperature_comes_first_then_top_k_then_top_p(options, kept):
    assert_allclose(filtered(np.log([0.2, 0.5, 0.3]), **options), np.divide(kept, sum(kept)))


def test_each_row_has_its_own_cut_and_ties_go_to_the_first():
    P = filtered([[9] + [0] * 99, [0] * 100], top_p=0.5)
    assert [np.flatnonzero(p).tolist() for p in P] == [[0], list(range(50))]


@pytest.mark.parametrize("temperature", [0, 0.7, np.inf])
@pytest.mark.parametrize("shape", [(40, 9), (2, 3, 70), (9, 40_000)])
def test_it_keeps_what_a_stable_ranking_keeps(shape, temperature):
    rng = np.random.default_rng(0)
    F = rng.choice([-np.inf, -1, 0, 1, 2], shape) + rng.integers(0, 2, shape) * rng.random(shape)
    F[..., 0] = 0
    order = np.argsort(-F, axis=-1, kind="stable")
    rank = order.argsort(axis=-1)
    for k, share in (4, 1), (shape[-1], 0.7), (7, 0.5):
        P = softmax(F, temperature=temperature, where=rank < k)
        short = np.take_along_axis(P, order, -1).cumsum(axis=-1) < share - 1e-12
        keep = (rank < k) & ((rank <= short.sum(axis=-1, keepdims=True)) | (share == 1))
        expected = softmax(F, temperature=temperature, where=keep)
        assert_allclose(filtered(F, temperature, k, share), expected)


def test_a_row_with_no_candidate_is_named():
    for options in {"top_k": 1}, {"top_p": 0.5}:
        with pytest.raises(ValueError, match="row 1 has no probabilities"):
            filtered([[1, 2], [-np.inf, -np.inf]], **options)
