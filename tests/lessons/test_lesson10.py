import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import softmax_utils as su
from softmax_utils import explorers
from tests.helpers.examples import (
    A,
    a,
    b,
    trained,
    x,
    xy,
)
from tests.helpers.lessons import Run, said
from tests.helpers.mutants import guarded

FIGURES = {
    "passage": (([" u", "v"], [1, 9]), {"0 | u": [1, 0], "0 |v": [2.5, 0]}),
    "token_losses": ((["uv", "w"], A), {"0 x=time y=batch|texts": "u 0.10 v 0.90 w 0.20 pad 0.80"}),
    "students": (
        (x, {"u": a, "v": b}, 0.4),
        {
            "0 temperature|u": xy(x, a),
            "0 accuracy|v": xy(x, b),
            "0 |from the labels": xy([0, 1], [0.4, 0.4]),
        },
    ),
}
EXPLORER_INPUTS = {
    "soft_targets": lambda: (np.arange(10), trained()[0].class_names),
}
FRAMES = [
    ("mean_of_means", {"tokens": 25}, "0.20 0.80 0.50 0.50 2.40 3.00"),
]
EQUIVALENT = {
    "perplexity": [*guarded("counts.sum()"), "counts != 0"],
    "distillation_loss": guarded("T"),
}


@pytest.mark.slow
def test_what_the_prose_claims():
    run = Run(10).to("losses.mean()")
    assert (run.labels.size, np.sum(run.labels != -100)) == (27, 18) and run.losses[1, 1] < 0.5
    assert_allclose(run.theirs, run.losses.sum() / 18)
    for names in run.to("def padded_loss").few, ["a", "hippopotamus"]:
        alone = [run.padded_loss([name], "right") for name in names]
        whole = np.average(alone, weights=[len(name) + 1 for name in names])
        assert_allclose([run.padded_loss(names, side) for side in ("left", "right")], whole)
    real = run.to("zlib.compress").real
    ours, students = (losses.sum() / np.log(2) / len(run.text) for losses in real.losses.values())
    first, second = real.losses["GPT-2"][np.array(real.passage) == " turn"]
    assert first > 7 and second < 0.3 and round(4.6 / ours) == 5 and 1.1 < students / ours < 1.14
    labels = run.to("def chunked_loss").next_tokens[:9].copy()
    labels[:5] = -100
    assert_allclose(
        run.chunked_loss(run.H[:9], run.W, labels, 4),
        su.cross_entropy(run.H[5:9] @ run.W, labels[5:]),
        rtol=1e-6,
    )
    run.to("teacher = ")
    explorer = explorers.soft_targets(run.teacher_scores[0], run.data.class_names)
    assert 3.5 < said(explorer, temperature=32)[0] / said(explorer, temperature=64)[0] < 5
    with_factor, without = run.to("plots.students").accuracy.values()
    from_labels = run.student_accuracy(np.eye(10)[run.image_labels])
    assert (
        abs(with_factor[0] - from_labels) < 0.01 and 0.005 < max(with_factor) - from_labels < 0.03
    )
    assert (np.diff(without) < 0).all()
    assert run.teacher.score(run.images, run.image_labels) > 0.99


# Answers to the exercises, by a model that saw only the tasks.


def perplexity__wrong_unweighted(mean_losses, counts):
    return np.exp(np.nanmean(mean_losses))


def perplexity__wrong_nan_times_zero(mean_losses, counts):
    return np.exp(np.average(mean_losses, weights=counts))


def perplexity__wrong_mean_of_perplexities(mean_losses, counts):
    real = counts > 0
    return np.average(np.exp(mean_losses[real]), weights=counts[real])


def perplexity__wrong_base_two(mean_losses, counts):
    return 2 ** (np.nansum(mean_losses * counts) / counts.sum())


def perplexity__wrong_exp_before_root(mean_losses, counts):
    return np.exp(np.nansum(mean_losses * counts)) ** (1 / counts.sum())


def perplexity__wrong_zeroes_nan_in_place(mean_losses, counts):
    mean_losses[counts == 0] = 0
    return np.exp(mean_losses @ counts / counts.sum())


def perplexity__wrong_drops_zero_losses(mean_losses, counts):
    real = mean_losses > 0
    return np.exp(np.sum(mean_losses[real] * counts[real]) / counts[real].sum())


def perplexity__wrong_mismatched_means(mean_losses, counts):
    return np.exp(np.nanmean(mean_losses * counts) / np.mean(counts))


def perplexity__right_geometric_mean(mean_losses, counts):
    real = counts > 0
    return np.prod(np.exp(mean_losses[real]) ** (counts[real] / counts.sum()))


def perplexity__right_running_mean(mean_losses, counts):
    mean, seen = 0.0, 0
    for loss, n in zip(mean_losses.tolist(), counts.tolist()):
        if n:
            seen += n
            mean += (loss - mean) * n / seen
    return math.exp(mean)


def perplexity__right_masked_bits(mean_losses, counts):
    bits = np.ma.masked_invalid(mean_losses) / np.log(2)
    return float(np.exp2(np.ma.average(bits, weights=counts)))


def next_token_loss__wrong_no_shift(scores, tokens, pad):
    return su.cross_entropy(scores.reshape(-1, scores.shape[2]), tokens.ravel(), ignore_index=pad)


def next_token_loss__wrong_counts_padding(scores, tokens, pad):
    return su.cross_entropy(scores[:, :-1].reshape(-1, scores.shape[2]), tokens[:, 1:].ravel())


def next_token_loss__wrong_masks_inputs(scores, tokens, pad):
    keep = tokens[:, :-1] != pad
    return su.cross_entropy(scores[:, :-1][keep], tokens[:, 1:][keep])


def next_token_loss__right_masks_both(scores, tokens, pad):
    keep = (tokens[:, :-1] != pad) & (tokens[:, 1:] != pad)
    return su.cross_entropy(scores[:, :-1][keep], tokens[:, 1:][keep])


def next_token_loss__wrong_shift_after_flatten(scores, tokens, pad):
    flat = scores.reshape(-1, scores.shape[2])
    return su.cross_entropy(flat[:-1], tokens.ravel()[1:], ignore_index=pad)


def next_token_loss__wrong_mean_of_sequences(scores, tokens, pad):
    rows = [
        su.cross_entropy(s[:-1], t[1:], ignore_index=pad)
        for s, t in zip(scores, tokens)
        if np.any(t[1:] != pad)
    ]
    return np.mean(rows)


def next_token_loss__wrong_pad_removed_from_softmax(scores, tokens, pad):
    keep = tokens[:, 1:] != pad
    y = tokens[:, 1:][keep]
    return su.cross_entropy(np.delete(scores[:, :-1][keep], pad, axis=1), y - (y > pad))


def next_token_loss__wrong_unshifted_count(scores, tokens, pad):
    keep = tokens[:, 1:] != pad
    total = su.cross_entropy(scores[:, :-1][keep], tokens[:, 1:][keep], reduction="sum")
    return total / np.sum(tokens != pad)


def next_token_loss__wrong_predicts_from_pad_by_class_weight(scores, tokens, pad):
    V = scores.shape[2]
    weight = (np.arange(V) != pad).astype(float)
    return su.cross_entropy(scores[:, :-1].reshape(-1, V), tokens[:, 1:].ravel(), weight=weight)


def next_token_loss__wrong_predicts_from_pad_by_rolling(scores, tokens, pad):
    y = np.roll(tokens, -1, axis=1)
    y[:, -1] = pad
    return su.cross_entropy(np.concatenate(scores), y.ravel(), ignore_index=pad)


def next_token_loss__wrong_predicts_from_pad_by_logaddexp(scores, tokens, pad):
    b, t = np.nonzero(tokens[:, 1:] != pad)
    gaps = scores[b, t] - scores[b, t, tokens[b, t + 1]][:, None]
    return np.logaddexp.reduce(gaps, axis=1).mean()


def next_token_loss__right_strips_each_text(scores, tokens, pad):
    losses = []
    for s, t in zip(scores, tokens):
        s, t = s[t != pad], t[t != pad]
        losses += [-su.log_softmax(row)[label] for row, label in zip(s, t[1:])]
    return math.fsum(losses) / len(losses)


def next_token_loss__right_ignores_targets_after_pad(scores, tokens, pad):
    y = np.where(tokens[:, :-1] == pad, pad, tokens[:, 1:])
    return su.cross_entropy(scores[:, :-1].reshape(y.size, -1), y.ravel(), ignore_index=pad)


def next_token_loss__right_weighted_gather(scores, tokens, pad):
    real = tokens != pad
    shifted = scores - scores.max(axis=2, keepdims=True)
    log_p = shifted - np.log(np.exp(shifted).sum(axis=2, keepdims=True))
    picked = np.take_along_axis(log_p[:, :-1], np.where(real, tokens, 0)[:, 1:, None], axis=2)
    return -np.average(picked[..., 0], weights=real[:, :-1] & real[:, 1:])


def next_token_loss__wrong_assumes_right_padding(scores, tokens, pad):
    lengths = np.sum(tokens != pad, axis=1)
    keep = np.arange(1, tokens.shape[1]) < lengths[:, None]
    return su.cross_entropy(scores[:, :-1][keep], tokens[:, 1:][keep])


def next_token_loss__wrong_divides_by_real_targets(scores, tokens, pad):
    real = tokens != pad
    keep = real[:, :-1] & real[:, 1:]
    total = su.cross_entropy(scores[:, :-1][keep], tokens[:, 1:][keep], reduction="sum")
    return total / real[:, 1:].sum()


def distillation_loss__wrong_reversed_kl(student, teacher, T):
    lp, lq = su.log_softmax(student / T), su.log_softmax(teacher / T)
    return T**2 * np.sum(np.exp(lp) * (lp - lq), axis=1).mean()


def distillation_loss__wrong_cross_entropy(student, teacher, T):
    return T**2 * su.cross_entropy(student / T, su.softmax(teacher / T))


def distillation_loss__wrong_single_t(student, teacher, T):
    lp, lq = su.log_softmax(student / T), su.log_softmax(teacher / T)
    return T * np.sum(np.exp(lq) * (lq - lp), axis=1).mean()


def distillation_loss__wrong_student_not_softened(student, teacher, T):
    lp, lq = su.log_softmax(student), su.log_softmax(teacher / T)
    return T**2 * np.sum(np.exp(lq) * (lq - lp), axis=1).mean()


def distillation_loss__wrong_mean_over_entries(student, teacher, T):
    lp, lq = su.log_softmax(student / T), su.log_softmax(teacher / T)
    return T**2 * np.mean(np.exp(lq) * (lq - lp))


def distillation_loss__wrong_log_of_teacher(student, teacher, T):
    q = su.softmax(teacher / T)
    return T**2 * np.sum(q * (np.log(q) - su.log_softmax(student / T)), axis=1).mean()


def distillation_loss__wrong_epsilon_ratio(student, teacher, T):
    p, q = su.softmax(student / T), su.softmax(teacher / T)
    return T**2 * np.sum(q * np.log((q + 1e-12) / (p + 1e-12)), axis=1).mean()


def distillation_loss__wrong_skips_zero_student(student, teacher, T):
    p, q = su.softmax(student / T), su.softmax(teacher / T)
    live = (p > 0) & (q > 0)
    return T**2 * np.sum(q[live] * (np.log(q[live]) - np.log(p[live]))) / len(q)


def distillation_loss__right_two_cross_entropies(student, teacher, T):
    q = su.softmax(teacher, temperature=T)
    return T * T * (su.cross_entropy(student / T, q) - su.cross_entropy(teacher / T, q))


def distillation_loss__right_free_energy(student, teacher, T):
    s = (student - student.max(axis=1, keepdims=True)) / T
    t = (teacher - teacher.max(axis=1, keepdims=True)) / T
    gap = np.einsum("nk,nk->n", su.softmax(t), t - s)
    return T**2 * np.mean(gap + su.logsumexp(s) - su.logsumexp(t))


def distillation_loss__right_pairwise_gaps(student, teacher, T):
    lp, lq = (
        -np.logaddexp.reduce((x[:, None, :] - x[:, :, None]) / T, axis=2)
        for x in (student, teacher)
    )
    return T**2 * np.vdot(np.exp(lq), lq - lp) / len(student)
