from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import softmax_utils as su
from softmax_utils import explorers
from tests.helpers.examples import (
    a,
    b,
    trained,
    validation,
)
from tests.helpers.lessons import Run, said
from tests.helpers.mutants import guarded

FIGURES = {
    "class_sizes": (("uv", [9, 2]), {"0 images|numbers": [9, 2]}),
    "recalls": (
        ("uvw", {"one": a, "two": b}),
        {"0 Recall|numbers": 100 * np.array([a, b]), "0 |y ticks": "one two"},
    ),
}
EXPLORER_INPUTS = {
    "correcting_shares": lambda: (
        *validation("scores"),
        np.arange(1, 11) / 55,
        trained()[0].class_names,
    ),
}
FRAMES = [
    ("softmax_or_sigmoids", {"f1": 4}, "0.50 0.50 0.00 0.98 0.98 0.02"),
]
EQUIVALENT = {
    "balanced_weights": [*guarded("occurs.sum()"), *guarded("counts[occurs]"), "counts != 0"],
}


@pytest.mark.slow
def test_what_the_prose_claims():
    run = Run(9).to("def fit(")
    by_fold = [run.right[run.fold == k].mean() for k in range(5)]
    assert len(run.table) == 344 and 0.85 < run.right.mean() < 0.92 and 0.03 < np.ptp(by_fold) < 0.1
    here = su.train(run.X.fillna(run.X.median()), run.y).predict(run.X.fillna(run.X.median()))
    assert run.to("subprocess.run").fresh.stdout.strip() == str(here[::100].tolist())
    plain = run.to("def recall_of").recall["plain"]
    assert run.counts.sum() == 1737 and round(run.shares @ plain, 2) == pytest.approx(
        0.88, abs=0.011
    )
    assert plain[6] < 0.2 and plain[8:].max() < 0.5
    weighted = run.to("class_weight=").recall["weights"]
    assert (weighted[6:] > plain[6:]).all() and weighted[0] < plain[0]
    explorer = explorers.correcting_shares(run.scores, run.data.validation.y, run.shares, run.names)
    none, right, excessive = (said(explorer, strength=s)[:2] for s in (0, 1, 3))
    assert right[0] < none[0] and right[1] > 100 * weighted.mean() > none[1] > excessive[1]
    softmax, sigmoids = run.to("has_two").results.values()
    assert abs(softmax[0] - sigmoids[0]) < 0.05 and 0.2 < softmax[1] < sigmoids[1] - 0.08 < 0.4


@pytest.fixture(scope="module")
def table_recipe():
    with np.printoptions():
        return Run(9).to("def encoded")


@pytest.mark.parametrize(
    "fault, cause",
    [
        (lambda t: t.rename(columns={"body_mass_g": "mass"}), "no column 'body_mass_g'"),
        (lambda t: t.drop(columns="sex"), "no column 'sex'"),
        (lambda t: t.assign(body_mass_g="?"), "'body_mass_g' holds '.'"),
        (lambda t: t.assign(bill_depth_mm="18,7"), "'bill_depth_mm' holds '18,7'"),
        (lambda t: t.assign(sex=t["sex"].str.upper()), "'sex' holds 'MALE'"),
        (lambda t: t.assign(island=1), "'island' holds 1"),
    ],
)
def test_the_recipe_refuses_an_unlike_table(table_recipe, fault, cause):
    run = table_recipe
    with pytest.raises(ValueError, match=cause):
        run.encoded(fault(run.table), run.numbers, run.words)


def test_the_recipe_takes_any_part_of_a_like_table(table_recipe):
    run = table_recipe
    for rows in run.table[3:4], run.table.iloc[::-7, ::-1], run.table.convert_dtypes():
        assert run.encoded(rows, run.numbers, run.words).equals(run.X.loc[rows.index])


# Answers to the exercises, by a model that saw only the tasks.


def balanced_weights__wrong_divides_by_all_classes(labels, K):
    c = np.bincount(labels, minlength=K)
    return np.where(c > 0, len(labels) / (K * np.maximum(c, 1)), 0.0)


def balanced_weights__wrong_no_minlength(labels, K):
    c = np.bincount(labels)
    return np.where(c > 0, len(labels) / (np.count_nonzero(c) * np.maximum(c, 1)), 0.0)


def balanced_weights__wrong_class_mean_one(labels, K):
    c = np.bincount(labels, minlength=K)
    w = np.where(c > 0, 1 / np.maximum(c, 1), 0.0)
    return w / w[c > 0].mean()


def balanced_weights__wrong_integer_output(labels, K):
    c = np.bincount(labels, minlength=K)
    w = np.zeros_like(c)
    w[c > 0] = len(labels) / (np.count_nonzero(c) * c[c > 0])
    return w


def balanced_weights__wrong_absent_counted_once(labels, K):
    w = 1 / np.maximum(np.bincount(labels, minlength=K), 1)
    return w / w[labels].mean()


def balanced_weights__wrong_packed_at_front(labels, K):
    seen, c = np.unique(labels, return_counts=True)
    w = np.zeros(K)
    w[: len(seen)] = len(labels) / (len(seen) * c)
    return w


def balanced_weights__wrong_max_label_as_class_count(labels, K):
    c = np.bincount(labels, minlength=K)
    return np.where(c > 0, len(labels) / ((labels.max() + 1) * np.maximum(c, 1)), 0.0)


def balanced_weights__wrong_one_minus_share(labels, K):
    c = np.bincount(labels, minlength=K)
    if np.count_nonzero(c) == 1:
        return (c > 0).astype(float)
    w = np.where(c > 0, 1 - c / len(labels), 0.0)
    return w / w[labels].mean()


def balanced_weights__right_counter_list(labels, K):
    c = Counter(labels.tolist())
    return np.array([len(labels) / len(c) / c[k] if k in c else 0.0 for k in range(K)])


def balanced_weights__right_pseudoinverse(labels, K):
    hot = np.eye(K)[labels]
    w = np.diag(np.linalg.pinv(hot.T @ hot))
    return w / w[labels].mean()


def balanced_weights__right_scatter_per_example(labels, K):
    ordered = np.sort(labels)
    peers = np.searchsorted(ordered, labels, "right") - np.searchsorted(ordered, labels)
    w = np.zeros(K)
    w[labels] = (1 / peers) / np.mean(1 / peers)
    return w


def binary_loss__wrong_still_unstable(scores, targets):
    p = 1 / (1 + np.exp(-scores))
    return -np.mean(targets * np.log(p) + (1 - targets) * np.log(1 - p))


def binary_loss__wrong_only_positive_term(scores, targets):
    return np.mean(targets * np.logaddexp(0, -scores))


def binary_loss__wrong_clipped_probabilities(scores, targets):
    p = np.clip(0.5 * (1 + np.tanh(scores / 2)), 1e-15, 1 - 1e-15)
    return -np.mean(targets * np.log(p) + (1 - targets) * np.log(1 - p))


def binary_loss__wrong_hard_targets(scores, targets):
    return np.mean(np.logaddexp(0, np.where(targets > 0.5, -scores, scores)))


def binary_loss__wrong_sum_over_classes(scores, targets):
    loss = targets * np.logaddexp(0, -scores) + (1 - targets) * np.logaddexp(0, scores)
    return loss.sum(axis=1).mean()


def binary_loss__wrong_log1p_overflow(scores, targets):
    return np.mean(np.log1p(np.exp(scores)) - targets * scores)


def binary_loss__wrong_clipped_scores(scores, targets):
    s = np.clip(scores, -700, 700)
    return np.mean(targets * np.log1p(np.exp(-s)) + (1 - targets) * np.log1p(np.exp(s)))


def binary_loss__wrong_complement_from_log(scores, targets):
    log_p = -np.logaddexp(0, -scores)
    log_not = np.log(-np.expm1(log_p))
    return -np.mean(targets * log_p + (1 - targets) * log_not)


def binary_loss__right_two_class_softmax(scores, targets):
    z = np.stack([scores, np.zeros_like(scores)])
    z = z - z.max(axis=0)
    log_p = z - np.log1p(np.exp(z.min(axis=0)))
    return -np.mean(targets * log_p[0] + (1 - targets) * log_p[1])


def binary_loss__right_wrong_side_mass(scores, targets):
    size = np.abs(scores)
    other = np.where(scores > 0, 1 - targets, targets)
    return np.mean(other * size + np.log1p(np.exp(-size)))


def binary_loss__right_scalar_loop(scores, targets):
    losses = []
    for s, t in zip(scores.flat, targets.flat):
        if s >= 0:
            losses.append((1 - t) * s + np.log1p(np.exp(-s)))
        else:
            losses.append(-t * s + np.log1p(np.exp(s)))
    return float(sum(losses) / len(losses))


def change_shares__wrong_not_normalized(P, old, new):
    return P * new / old


def change_shares__wrong_ratio_inverted(P, old, new):
    Q = P * old / new
    return Q / Q.sum(axis=1, keepdims=True)


def change_shares__wrong_ignores_old(P, old, new):
    Q = P * new
    return Q / Q.sum(axis=1, keepdims=True)


def change_shares__wrong_epsilon_in_log(P, old, new):
    return su.softmax(np.log(P + 1e-12) + np.log(new) - np.log(old))


def change_shares__wrong_epsilon_in_old(P, old, new):
    Q = P * new / (old + 1e-12)
    return Q / Q.sum(axis=1, keepdims=True)


def change_shares__wrong_floor_on_total(P, old, new):
    Q = P * (new / old)
    return Q / np.maximum(Q.sum(axis=1, keepdims=True), 1e-12)


def change_shares__wrong_in_place(P, old, new):
    P *= new / old
    P /= P.sum(axis=1, keepdims=True)
    return P


def change_shares__wrong_zero_log_left_zero(P, old, new):
    log_p = np.log(P, out=np.zeros_like(P), where=P > 0)
    return su.softmax(log_p + np.log(new / old))


def change_shares__right_masked_softmax(P, old, new):
    live = P > 0
    return su.softmax(np.log(np.where(live, P, 1.0)) + np.log(new) - np.log(old), where=live)


def change_shares__right_diagonal_matrices(P, old, new):
    ratio = new / old
    return np.einsum("nk,n->nk", P @ np.diag(ratio), 1 / (P @ ratio))


def change_shares__right_exact_fractions(P, old, new):
    rows = []
    for row in P.tolist():
        q = [
            Fraction(p) * Fraction(n) / Fraction(o)
            for p, n, o in zip(row, new.tolist(), old.tolist())
        ]
        total = sum(q)
        rows.append([float(x / total) for x in q])
    return np.array(rows)
