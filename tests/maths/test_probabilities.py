import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse
import scipy.special
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

from softmax_utils import log_softmax, logsumexp, softmax

ALL = [softmax, log_softmax, logsumexp]
rng = np.random.default_rng(0)


@pytest.fixture(params=[0, 100], ids=["narrow", "wide"])
def padded(request):
    """Adds impossible classes, which must change nothing but do change the memory layout."""
    return lambda row: np.append(row, [-inf] * request.param)


@pytest.mark.parametrize(
    "function, row, expected",
    [
        (softmax, [4, 6], [0.11920292202211756, 0.8807970779778824]),
        (softmax, [100, 400, 800], [9.85967654375977e-305, 1.9151695967140057e-174, 1]),
        (softmax, [0, inf], [0, 1]),
        (softmax, [inf, 5, inf], [0.5, 0, 0.5]),
        (softmax, [1e308, -1e308], [1, 0]),
        (log_softmax, [40, 0], [-4.248354255291589e-18, -40]),
        (log_softmax, [1000, 0], [0, -1000]),
        (log_softmax, [0, inf], [-inf, 0]),
        (log_softmax, [7, 7], [-np.log(2)] * 2),
    ],
)
def test_worked_values(function, row, expected, padded):
    assert_allclose(function(padded(row))[: len(row)], expected, rtol=1e-14)


@pytest.mark.parametrize("row, expected", [([], -inf), ([-inf, -inf], -inf), ([inf, inf, 0], inf)])
def test_logsumexp_limits(row, expected, padded):
    assert logsumexp(padded(row)) == expected


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize("axis", [0, 1, -1, (0, 2), (2, 0), None])
@pytest.mark.parametrize("shape", [(3, 4, 5), (40, 2, 70), (1, 1, 1), (15000, 3, 4)])
def test_any_axis_and_layout_agrees_with_scipy(function, axis, shape):
    x = rng.normal(size=shape)
    expected = getattr(scipy.special, function.__name__)(x, axis=axis)
    for layout in [x, np.asfortranarray(x), np.repeat(x, 2, axis=2)[..., ::2], x.astype(">f8")]:
        layout.flags.writeable = False
        result = function(layout, axis)
        assert result.shape == np.shape(expected)
        assert_allclose(result, expected, rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "i8", "f2", "f4", "f8", "g"])
@pytest.mark.parametrize("where", [None, True])
def test_floats_keep_their_dtype_and_the_rest_give_float64(function, dtype, where):
    x = np.array([[1, 0, 1], [0, 0, 1]], dtype)
    result = function(x, where=where)
    assert result.dtype == (x.dtype if x.dtype.kind == "f" else np.float64)
    assert_allclose(result, function(x.tolist()), rtol=max(1e-15, np.finfo(result.dtype).eps * 4))


def test_float16_accumulates_wider():
    assert logsumexp(np.zeros(65536, np.float16)) == np.float16(11.09)
    assert_array_equal(softmax(np.zeros(2**17, np.float16)), 2.0**-17)


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize("rows", [50, 100_000])
def test_a_batch_keeps_its_dtype_and_comes_back_row_major(function, rows):
    result = function(np.ones((rows, 3), np.float32))
    assert result.dtype == np.float32 and result.flags.c_contiguous


def test_shapes_at_the_edges():
    assert softmax(3.0) == 1 and softmax(3.0).shape == ()
    assert softmax(np.empty((0, 3))).shape == (0, 3)
    assert_array_equal(logsumexp(np.empty((2, 0))), [-inf, -inf])
    assert logsumexp(np.ones((2, 3, 4)), (0, 2), keepdims=True).shape == (1, 3, 1)


@pytest.mark.parametrize("function", ALL)
def test_nan_stays_in_its_row(function, padded):
    result = function([padded([1, nan]), padded([1, 2])])
    assert np.isnan(result[0]).all()
    assert_array_equal(result[1], function(padded([1, 2])))


@pytest.mark.parametrize("hidden", [nan, inf, -inf, 1e300])
@pytest.mark.parametrize("temperature", [0, 1, inf])
def test_masked_entries_get_nothing(hidden, temperature):
    keep = [True, False, True]
    assert_array_equal(softmax([2, hidden, 2], where=keep, temperature=temperature), [0.5, 0, 0.5])
    assert log_softmax([nan, hidden, 2], where=keep, temperature=temperature)[1] == -inf
    assert softmax([nan, hidden, 2], where=keep)[1] == 0
    assert logsumexp([2, hidden, 2], where=keep) == pytest.approx(2 + np.log(2))


@pytest.mark.parametrize("function", [softmax, log_softmax])
def test_a_row_without_candidates_is_named(function):
    x = np.zeros((500_000, 2))
    x[[200_000, 260_000, 400_000]] = -inf
    with pytest.raises(ValueError, match="row 200000 "):
        function(x)
    with pytest.raises(ValueError, match="row 1 "):
        function([[0, -inf], [0, -inf]], axis=0)
    with pytest.raises(ValueError, match=r"row \(1, 0\) "):
        function(np.zeros((2, 2, 3)), where=np.array([True, False])[:, None, None])


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
@pytest.mark.parametrize("temperature", [0, 1e-300])
def test_cold_limit_shares_ties(dtype, temperature):
    assert_array_equal(softmax(np.array([3, 1, 3], dtype), temperature=temperature), [0.5, 0, 0.5])


def test_a_tie_is_not_hidden_by_a_nan_in_another_row():
    assert_allclose(log_softmax([[nan, 0], [3, 3]])[1], -np.log(2))


@pytest.mark.parametrize("T", [0.5, 2, 2.5])
def test_temperature_divides_the_scores(T):
    x = rng.normal(size=(4, 5))
    assert_allclose(log_softmax(x, temperature=T), log_softmax(x / T))


@pytest.mark.parametrize(
    "x, options, message",
    [
        ([1, 2], {"temperature": -1}, "temperature"),
        ([1, 2], {"temperature": nan}, "temperature"),
        ([1, 2], {"temperature": np.ones(2)}, "one number"),
        ([1, 2], {"temperature": [1, 2]}, "temperature must be one number"),
        ([1, 2], {"temperature": "1"}, "temperature.*text"),
        ([1, 2], {"temperature": None}, "temperature.*None"),
        (scipy.sparse.csr_array([[1, 2]]), {}, "sparse.*toarray"),
        ([1, 2], {"where": np.ma.array([True, True], mask=[0, 1])}, "masked array"),
        ([], {}, "row 0 has no probabilities: it is empty"),
        (3.0, {"axis": 1}, "axis 1"),
        ([1j, 2], {}, "complex"),
        (np.array([np.complex128(1j), 2], object), {}, "real numbers"),
        (["1", "2"], {}, "text"),
        ([1, None], {}, "None"),
        (np.ma.array([1, 2], mask=[0, 1]), {}, "masked array"),
        ([1, 2], {"where": [0, -inf]}, "booleans"),
        ([1, 2], {"where": [True] * 3}, r"shape \(3,\)"),
        ([1, 2], {"axis": 2.0}, "axis must be a whole number"),
        ([1, 2], {"axis": 2}, "axis 2"),
    ],
)
def test_bad_input_is_named(x, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        softmax(x, **options)


def test_importing_the_package_loads_only_numpy():
    heavy = "{'matplotlib', 'ipywidgets', 'pooch', 'tqdm', 'scipy', 'IPython'}"
    code = f"import sys, softmax_utils; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("function", [softmax, log_softmax, logsumexp])
def test_axes_may_come_in_any_sequence(function):
    x = np.arange(24.0).reshape(2, 3, 4)
    for axes in [0, 1], range(2), np.arange(2):
        assert np.array_equal(function(x, axis=axes), function(x, axis=(0, 1)))


def test_a_mask_may_be_zeros_and_ones_but_no_other_numbers():
    assert softmax([1, 5, 1], where=[1, 0, 1]).tolist() == [0.5, 0, 0.5]
    for other in [0, 2, 1], [0, 0, -np.inf]:
        with pytest.raises(TypeError, match="where must hold"):
            softmax([1, 5, 1], where=other)
