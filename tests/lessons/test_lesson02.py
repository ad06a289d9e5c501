import math

import numpy as np
import scipy.special

import softmax_utils as su
from softmax_utils import explorers
from tests.helpers.examples import (
    a,
    b,
    c,
    x,
    xy,
)
from tests.helpers.lessons import Run, said
from tests.helpers.mutants import guarded

FIGURES = {
    "exp_ranges": (
        ({"float16": (-17.3, 11.1)},),
        {"0 score|−17.30": [-29.3, 0], "0 |11.10": [23.1, 0]},
    ),
    "smooth_maximum": (
        (x - 2, a),
        {"0 score|LSE$(f_0, 0)$": xy(x - 2, a), "0 value|max$(f_0, 0)$": xy(x - 2, [0, 0, 1])},
    ),
    "log_softmax_errors": (
        (x, {"one": xy(a, b), "two": xy(c, a)}),
        {"0 Leading|one": xy(x, a), "0 error|two": xy(x, c), "1 Trailing|one": xy(x, b)},
    ),
}
FRAMES = [
    ("offset_and_dtype", {"offset": 85}, "0.09 0.24 0.67 0.09 0.24 0.67"),
    ("offset_and_dtype", {"offset": 1000, "dtype": "float64"}, "NaN NaN NaN 0.09 0.24 0.67"),
    ("offset_and_dtype", {"offset": -1000, "dtype": "float16"}, "NaN NaN NaN 0.09 0.24 0.67"),
    ("drifting_rows", {"gap": 0}, "0 1 0 1 0.2689 0.7311 0.2689 0.7311"),
    ("drifting_rows", {"gap": 1000}, "1001 NaN NaN 0.2689 0.7311 0.2689 0.7311"),
]
EQUIVALENT = {
    "softmax": guarded("terms.sum(axis=1, keepdims=True)"),
    "log_mean_exp": [*guarded("mean"), "top[:, -1]"],  # top has one column
}


def test_what_the_prose_claims():
    run = Run(2).to("def bfloat16")
    assert run.bfloat16(100.2) == run.bfloat16(100) == 100
    assert 88 < np.log(run.bfloat16(3.38e38)) < 89
    offsets, gaps = explorers.offset_and_dtype(), explorers.drifting_rows()
    assert said(offsets, offset=85)[:3] == [0.09, 0.24, 0.67]
    assert np.isnan(said(offsets, offset=86)[2]) and said(offsets, offset=-105)[:3] == [0, 0.2, 0.8]
    assert said(gaps, gap=90)[1] == 0.2689 and said(gaps, gap=102)[1] == 0.2
    assert np.isnan(said(gaps, gap=20, dtype="float16")[1])
    tops = run.to("tops = ").tops
    assert 0.3 < np.mean(np.exp(tops) == 0) < 0.37 and tops.max() < 0
    row = run.to("row = ").row
    assert 24 < np.count_nonzero(np.exp(row)) < 72
    assert run.plain_softmax(row).max() > 1.5 * su.softmax(row).max()
    assert run.to("lead += 1").lead == 17
    run.to("log_softmax_errors")
    assert run.errors["log1p"][run.leads < 700].max() < 1e-15


# Answers to the exercises, by a model that saw only the tasks.


def softmax__wrong_only_keepdims(scores):
    terms = np.exp(scores - np.max(scores))
    return terms / np.sum(terms, axis=1, keepdims=True)


def softmax__wrong_only_row_max(scores):
    terms = np.exp(scores - np.max(scores, axis=1, keepdims=True))
    return terms / np.sum(terms, axis=1)


def softmax__wrong_max_no_keepdims(scores):
    terms = np.exp(scores - np.max(scores, axis=1))
    return terms / np.sum(terms, axis=1, keepdims=True)


def softmax__wrong_mean_shift(scores):
    terms = np.exp(scores - scores.mean(axis=1, keepdims=True))
    return terms / terms.sum(axis=1, keepdims=True)


def softmax__wrong_clipped_gap(scores):
    terms = np.exp(np.clip(scores - scores.max(axis=1, keepdims=True), -100, 0))
    return terms / terms.sum(axis=1, keepdims=True)


def softmax__wrong_abs_max(scores):
    terms = np.exp(scores - np.abs(scores).max(axis=1, keepdims=True))
    return terms / terms.sum(axis=1, keepdims=True)


def softmax__wrong_row_views(scores):
    out = []
    for row in scores:
        row -= row.max()
        out.append(np.exp(row) / np.exp(row).sum())
    return np.array(out)


def softmax__wrong_shift_only_if_big(scores):
    top = scores.max(axis=1, keepdims=True)
    terms = np.exp(scores - np.where(top > 700, top, 0))
    return terms / terms.sum(axis=1, keepdims=True)


def softmax__right_pairwise(scores):
    gaps = scores[:, None, :] - scores[:, :, None]
    return np.exp(-np.logaddexp.reduce(gaps, axis=2))


def softmax__right_nested_lists(scores):
    out = []
    for row in scores.tolist():
        top = max(row)
        terms = [math.exp(s - top) for s in row]
        total = math.fsum(terms)
        out.append([t / total for t in terms])
    return out


def softmax__right_transposed_copy(scores):
    T = scores.T.copy()
    T -= T.max(axis=0)
    np.exp(T, out=T)
    print("denominators", T.sum(axis=0))
    return (T / T.sum(axis=0)).T


def log_mean_exp__wrong_naive(scores):
    return np.log(np.mean(np.exp(scores), axis=1))


def log_mean_exp__wrong_shift_not_restored(scores):
    return np.log(np.exp(scores - scores.max(axis=1, keepdims=True)).mean(axis=1))


def log_mean_exp__wrong_log_n(scores):
    return su.logsumexp(scores) - np.log(len(scores))


def log_mean_exp__wrong_divides_log(scores):
    return su.logsumexp(scores) / scores.shape[1]


def log_mean_exp__wrong_broadcast_square(scores):
    top = scores.max(axis=1, keepdims=True)
    return top + np.log(np.exp(scores - top).mean(axis=1))


def log_mean_exp__wrong_squeeze(scores):
    top = scores.max(axis=1, keepdims=True)
    return np.squeeze(top + np.log(np.exp(scores - top).mean(axis=1, keepdims=True)))


def log_mean_exp__wrong_global_max_epsilon(scores):
    top = scores.max()
    return top + np.log(np.exp(scores - top).mean(axis=1) + 1e-300)


def log_mean_exp__wrong_accumulator_zero(scores):
    total = np.zeros(len(scores))
    for column in scores.T:
        total = np.logaddexp(total, column)
    return total - np.log(scores.shape[1])


def log_mean_exp__right_weighted_scipy(scores):
    return scipy.special.logsumexp(scores, axis=1, b=1 / scores.shape[1])


def log_mean_exp__right_online(scores):
    out = []
    for row in scores.tolist():
        top, total = row[0], 0.0
        for s in row:
            new = max(top, s)
            total = total * math.exp(top - new) + math.exp(s - new)
            top = new
        out.append(top + math.log(total / len(row)))
    return out


def log_mean_exp__right_from_top_probability(scores):
    return scores.max(axis=1) - np.log(scores.shape[1] * su.softmax(scores).max(axis=1))


def log_sigmoid__wrong_log1p_only(x):
    return -np.log1p(np.exp(-x))


def log_sigmoid__wrong_no_log1p(x):
    return np.minimum(x, 0) - np.log(1 + np.exp(-np.abs(x)))


def log_sigmoid__wrong_cancels(x):
    return x - np.logaddexp(0, x)


def log_sigmoid__wrong_lost_minus(x):
    return np.logaddexp(0, -x)


def log_sigmoid__wrong_scalar_if(x):
    if x >= 0:
        return -np.log1p(np.exp(-x))
    return x - np.log1p(np.exp(x))


def log_sigmoid__wrong_masks_miss_zero(x):
    out = np.zeros_like(x)
    out[x > 0] = -np.log1p(np.exp(-x[x > 0]))
    out[x < 0] = x[x < 0] - np.log1p(np.exp(x[x < 0]))
    return out


def log_sigmoid__wrong_flat_loop(x):
    return np.array([min(v, 0) - math.log1p(math.exp(-abs(v))) for v in np.ravel(x)])


def log_sigmoid__wrong_mask_product(x):
    return (x >= 0) * -np.log1p(np.exp(-x)) + (x < 0) * (x - np.log1p(np.exp(x)))


def log_sigmoid__right_two_classes(x):
    return su.log_softmax(np.stack([x, np.zeros_like(x)], axis=-1))[..., 0]


def log_sigmoid__right_ndindex(x):
    out = np.empty(np.shape(x))
    for i in np.ndindex(out.shape):
        v = float(x[i])
        out[i] = -math.log1p(math.exp(-v)) if v > 0 else v - math.log1p(math.exp(v))
    return out


def log_sigmoid__right_where_both(x):
    with np.errstate(over="ignore"):
        return np.where(x > 0, -np.log1p(np.exp(-x)), x - np.log1p(np.exp(x)))
