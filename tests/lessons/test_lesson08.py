import math

import numpy as np
import pytest
import scipy.special
from numpy.testing import assert_allclose

import softmax_utils as su
from softmax_utils.sampling import filtered
from tests.helpers.examples import (
    A,
    B,
    a,
    b,
    c,
    x,
    xy,
)
from tests.helpers.lessons import Run, drawn, make
from tests.helpers.mutants import guarded

FIGURES = {
    "score_scaling": (
        (x, {"u": a, "v": b}, {"u": c}),
        {"0 deviation|u": xy(x, a), "0 |v": xy(x, b), "1 largest|u": xy(x, c)},
    ),
    "attention_maps": (
        ({"u": A, "v": B}, "pq"),
        {"0 u x=key y=query|numbers": A, "1 v|numbers": B},
    ),
    "frequencies": ((a, {"u": b}), {"0 Softmax|numbers": a, "1 u|numbers": b}),
}
KEYS = np.array([[1.5, 0], [0, 1.5], [-1.5, 0], [0, -1.5]])
ALPHABET = " abcdefghijklmnopqrstuvwxyz"
TRIGRAMS = np.random.default_rng(0).normal(0, 2, (27, 27, 27))
EXPLORER_INPUTS = {
    "token_sampling": lambda: (su.datasets.gpt2().scores, su.datasets.gpt2().vocabulary),
    "attention": lambda: (KEYS, KEYS[::-1]),
    "sampling": lambda: (TRIGRAMS, ALPHABET, " s"),
}
FRAMES = [
    ("token_sampling", {"prompt": 1, "top_p": 0.9}, "' be' 1.000"),
    ("token_sampling", {"prompt": 1, "top_p": 0.9}, " 0 others 0.000"),
    ("token_sampling", {"prompt": 2, "top_p": 0.9}, "2,635 others"),
    ("attention", {"length": 0}, "0.25 0.25 0.25 0.25"),
    ("attention", {"length": 8, "angle": 360}, "1.00 0.00 0.00 0.00"),
]
EQUIVALENT = {
    "min_p": guarded("kept.sum()"),
    "causal_attention": [*guarded("np.sqrt(keys.shape[1])"), "np.tri(len(keys))"],
}


@pytest.mark.slow
def test_what_the_prose_claims():
    run = Run(8).to("def online_attention")
    assert run.real.attention.shape[:2] == (12, 12) and run.real.sentence[-1] == " tired"
    assert np.diag(run.real.attention[4, 11], -1).min() > 0.99 and 0.7 < run.later[-1, 0] < 0.8
    assert run.real.sentence.index(" cat") not in run.real.attention[6:, :, -1].argmax(axis=-1)
    queries, keys, values = np.random.default_rng(0).normal(size=(3, 9, 4)) * [
        [[300]],
        [[1]],
        [[1]],
    ]
    for allowed in np.arange(9) >= 7, np.arange(9) < 2, np.arange(9) % 6 == 2, True:
        whole = su.softmax(run.attention_scores(queries, keys), where=allowed) @ values
        assert_allclose(run.online_attention(queries, keys, values, allowed, block=2), whole)

    run.to("fits = ")
    assert run.W is list(run.fits.values())[1]
    assert run.loss_on(run.training, run.W) + 0.4 < run.loss_on(run.test, run.W) < np.log(27) - 0.5
    run.to("def top_k")
    for f in np.random.default_rng(0).integers(0, 3, (30, 6)):
        assert_allclose(run.top_k(f, 3), filtered(f, top_k=3))
        assert_allclose(run.top_p(f, 0.73), filtered(f, top_p=0.73))
    run.to("plots.frequencies")
    errors = [
        abs(shares - run.p) / np.sqrt(run.p * (1 - run.p) / run.draws)
        for shares in run.counted.values()
    ]
    assert errors[0].max() < 4 < errors[1].max()


def test_three_ways_to_be_greedy():
    explorer, texts = make("sampling"), []
    for settings in [{"temperature": 0}, {"top_k": 1}, {"top_p": 0.05}, {}]:
        explorer.set(**explorer.defaults | settings)
        texts.append(drawn(explorer))
    assert texts[0] == texts[1] == texts[2] != texts[3]


# Answers to the exercises, by a model that saw only the tasks.


def min_p__wrong_strict(p, ratio):
    kept = np.where(p > ratio * p.max(), p, 0)
    return kept / kept.sum()


def min_p__wrong_absolute_threshold(p, ratio):
    kept = np.where((p >= ratio) | (p == p.max()), p, 0)
    return kept / kept.sum()


def min_p__wrong_old_sum(p, ratio):
    return np.where(p >= ratio * p.max(), p, 0) / p.sum()


def min_p__wrong_shorter(p, ratio):
    kept = p[p >= ratio * p.max()]
    return kept / kept.sum()


def min_p__wrong_in_place(p, ratio):
    p[p < ratio * p.max()] = 0
    return p / p.sum()


def min_p__wrong_softmax_again(p, ratio):
    return su.softmax(p, where=p >= ratio * p.max())


def min_p__wrong_assumes_sorted(p, ratio):
    kept = p * (p >= ratio * p[0])
    return kept / kept.sum()


def min_p__wrong_moving_sum(p, ratio):
    kept = np.where(p >= ratio * p.max(), p, 0)
    for k in range(len(kept)):
        kept[k] /= kept.sum()
    return kept


def min_p__right_masked_softmax(p, ratio):
    with np.errstate(divide="ignore"):
        return su.softmax(np.log(p), where=p >= ratio * p.max())


def min_p__right_python_list(p, ratio):
    cut = ratio * max(p)
    total = math.fsum(v for v in p if v >= cut)
    return [v / total if v >= cut else 0 for v in p]


def min_p__right_scatter(p, ratio):
    kept = np.flatnonzero(p >= ratio * p.max())
    print("kept", kept)
    out = np.zeros(len(p))
    np.put(out, kept, p[kept] / np.linalg.norm(p[kept], 1))
    return out


def causal_attention__wrong_finite_mask(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    return su.softmax(np.where(allowed, scores, -1e9)) @ values


def causal_attention__wrong_mask_after(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    return (su.softmax(scores) * allowed) @ values


def causal_attention__wrong_renormalizes_after(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    P = su.softmax(scores) * allowed
    return P / P.sum(axis=1, keepdims=True) @ values


def causal_attention__wrong_zero_means_masked(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    scores = scores * allowed
    scores[scores == 0] = -np.inf
    return su.softmax(scores) @ values


def causal_attention__wrong_mask_transposed(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    return su.softmax(scores, where=allowed.T) @ values


def causal_attention__wrong_zero_times_inf(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    return su.softmax(scores + (1 - allowed) * -np.inf) @ values


def causal_attention__wrong_loop_scales_by_values(queries, keys, values):
    out = []
    for i, q in enumerate(queries):
        scores = keys[: i + 1] @ q / np.sqrt(values.shape[1])
        out.append(su.softmax(scores) @ values[: i + 1])
    return np.array(out)


def causal_attention__wrong_below_minimum(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    return su.softmax(np.where(allowed, scores, scores.min() - 1000)) @ values


def causal_attention__right_prefix_loop(queries, keys, values):
    root = math.sqrt(keys.shape[1])
    return [su.softmax(keys[: i + 1] @ q / root) @ values[: i + 1] for i, q in enumerate(queries)]


def causal_attention__right_log_mask(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    with np.errstate(divide="ignore"):
        return scipy.special.softmax(scores + np.log(allowed.astype(float)), axis=1) @ values


def causal_attention__right_running_max(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    top = np.diag(np.maximum.accumulate(scores, axis=1))[:, None]
    E = np.exp(scores - top, where=allowed, out=np.zeros_like(scores))
    print("row totals", E.sum(axis=1))
    return E @ values / E.sum(axis=1, keepdims=True)


def merge__wrong_plain_average(lse_a, output_a, lse_b, output_b):
    return np.logaddexp(lse_a, lse_b), (output_a + output_b) / 2


def merge__wrong_adds_logs(lse_a, output_a, lse_b, output_b):
    w = su.softmax([lse_a, lse_b])
    return lse_a + lse_b, w[0] * output_a + w[1] * output_b


def merge__wrong_naive_weights(lse_a, output_a, lse_b, output_b):
    a, b = np.exp(lse_a), np.exp(lse_b)
    return np.logaddexp(lse_a, lse_b), (a * output_a + b * output_b) / (a + b)


def merge__wrong_weights_by_logs(lse_a, output_a, lse_b, output_b):
    return np.logaddexp(lse_a, lse_b), (lse_a * output_a + lse_b * output_b) / (lse_a + lse_b)


def merge__wrong_shift_not_restored(lse_a, output_a, lse_b, output_b):
    top = max(lse_a, lse_b)
    a, b = np.exp(lse_a - top), np.exp(lse_b - top)
    return np.log(a + b), (a * output_a + b * output_b) / (a + b)


def merge__wrong_shifts_by_a(lse_a, output_a, lse_b, output_b):
    r = np.exp(lse_b - lse_a)
    return lse_a + np.log1p(r), (output_a + r * output_b) / (1 + r)


def merge__wrong_sigmoid_reversed(lse_a, output_a, lse_b, output_b):
    w = scipy.special.expit(lse_b - lse_a)
    return np.logaddexp(lse_a, lse_b), w * output_a + (1 - w) * output_b


def merge__wrong_accumulates_in_place(lse_a, output_a, lse_b, output_b):
    w = su.softmax([lse_a, lse_b])
    output_a *= w[0]
    output_a += w[1] * output_b
    return np.logaddexp(lse_a, lse_b), output_a


def merge__right_tanh(lse_a, output_a, lse_b, output_b):
    t = math.tanh((lse_a - lse_b) / 2)
    return np.logaddexp(lse_a, lse_b), (output_a + output_b) / 2 + t * (output_a - output_b) / 2


def merge__right_swap_lists(lse_a, output_a, lse_b, output_b):
    if lse_a < lse_b:
        lse_a, output_a, lse_b, output_b = lse_b, output_b, lse_a, output_a
    r = math.exp(lse_b - lse_a)
    return [lse_a + math.log1p(r), [(a + r * b) / (1 + r) for a, b in zip(output_a, output_b)]]


def merge__right_second_attention(lse_a, output_a, lse_b, output_b):
    both = np.array([lse_a, lse_b])
    print("weights", su.softmax(both))
    return su.logsumexp(both), np.average([output_a, output_b], axis=0, weights=su.softmax(both))
