"""The verdict of `check`, and its diagnosis."""

import math
import re

import numpy as np
import pytest
import scipy.special

import softmax_utils as su
from softmax_utils.checker import rules
from softmax_utils.checker.diagnosis import diagnose
from softmax_utils.checker.verdict import cases_of, examine
from softmax_utils.exercises import EXERCISES, check, hint, solution
from softmax_utils.lessons.lesson02 import exercises as lesson02
from tests import ROOT


def pasted(name, *changes):
    """The printed solution as a learner's own function, after some edits."""
    source, namespace = solution(name).listing, {"np": np, "su": su, "scipy": scipy}
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    exec(source, namespace)
    return namespace[name]


def scaled(value, factor):
    return tuple(scaled(v, factor) for v in value) if isinstance(value, tuple) else value * factor


@pytest.mark.parametrize("name", EXERCISES)
def test_the_printed_solution_keeps_its_comments_and_passes_when_pasted(name):
    assert "  # " in solution(name).listing
    assert check(name, pasted(name)).passed


@pytest.mark.parametrize("name", EXERCISES)
def test_every_drawn_case_has_a_result(name):
    for seed in range(3):
        verdict = examine(EXERCISES[name], pasted(name), seed)
        assert verdict.passed and len(verdict.calls) >= 20
        for call in verdict.calls:
            parts = call.expected if isinstance(call.expected, tuple) else [call.expected]
            assert not any(np.isnan(part).any() for part in parts)
            counts = (a for a in call.arguments if np.asarray(a).dtype.kind == "i")
            assert all(np.max(a) <= 10**5 for a in counts)  # an answer may repeat things that often
    assert str(cases_of(EXERCISES[name], 0)) != str(cases_of(EXERCISES[name], 1))


@pytest.mark.parametrize("name", EXERCISES)
def test_stubs_and_nearly_right_answers_fail(name):
    def stub(*arguments):
        raise NotImplementedError

    def dots(*arguments): ...

    exercise = EXERCISES[name]
    for untouched in [stub, dots, exercise.starter or stub]:
        result = check(name, untouched)
        assert not result.passed and "not attempted" in result.message
    assert not check(name, lambda *case: scaled(exercise.solution(*case), 1.000001))
    if exercise.starter:
        assert "known mistake" in check(name, lambda *case: exercise.starter(*case)).message


@pytest.mark.parametrize("name", EXERCISES)
def test_each_form_of_a_mistake_gets_that_diagnosis(name):
    exercise = EXERCISES[name]
    for mistake in exercise.mistakes:
        assert mistake.like or mistake.sign
        for form in mistake.like:
            verdict = examine(exercise, form)
            assert diagnose(exercise, verdict.calls, verdict.failure) == {mistake: True}


def picked(P, y):
    return P[range(len(y)), y]


def naive(F):
    return np.exp(F) / np.exp(F).sum(axis=1)[:, None]


def kl_by_where(q, p):
    return np.sum(q * np.log(np.where(q > 0, q, 1) / p))


def largest_scale(F, y):
    c = np.max(1 / (picked(F, y) - np.where(np.eye(F.shape[1])[y], -np.inf, F).max(axis=1)))
    return c if c > 0 else np.inf


def merge_by_ratio(lse_a, a, lse_b, b):
    ratio = np.exp(lse_a - lse_b)
    return lse_b + np.log1p(ratio), (ratio * a + b) / (ratio + 1)


def merge_plainly(lse_a, a, lse_b, b):
    total = math.exp(lse_a) + math.exp(lse_b)
    return math.log(total), (math.exp(lse_a) * a + math.exp(lse_b) * b) / total


BY_MEAN = ("scores.max(", "scores.mean(")
WRONG = [
    ("softmax", naive, "no shift"),
    ("softmax", lambda F: naive(F - F.max()), "batch's maximum"),
    ("softmax", lambda F: scipy.special.softmax(F, axis=0), "wrong axis"),
    ("softmax", lambda F: scipy.special.softmax(F), "wrong axis"),
    ("softmax", lambda F: np.exp(F) / np.exp(F).sum(axis=1), "keepdims"),
    ("softmax", lambda F: naive(F.astype(np.longdouble)), "overflows"),
    ("softmax", pasted("softmax", *BY_MEAN), "mean is subtracted"),
    ("log_mean_exp", pasted("log_mean_exp", *BY_MEAN), "mean is subtracted"),
    ("cross_entropy", pasted("cross_entropy", *BY_MEAN), "mean is subtracted"),
    ("softmax_loss", pasted("softmax_loss", *BY_MEAN), "mean is subtracted"),
    ("cross_entropy", lambda F, y: -np.log(picked(su.softmax(F), y) + 3e-9).mean(), "epsilon"),
    ("cross_entropy", lambda F, y: -np.log(picked(su.softmax(F), y)).mean(), "after softmax"),
    ("cross_entropy", lambda F, y: -picked(su.log_softmax(F), y).sum(), "sum over"),
    ("cross_entropy", lambda F, y: picked(su.log_softmax(F), y).mean(), "minus sign"),
    ("kl_divergence", lambda q, p: np.sum(q * np.log((q + 1e-12) / (p + 1e-12))), "epsilon"),
    ("kl_divergence", kl_by_where, "q = 0 and p = 0"),
    ("scale_to_satisfy", largest_scale, "even one row"),
    ("merge", merge_by_ratio, "overflows"),
    ("merge", merge_plainly, "overflows"),
    ("standardize", lambda A, B: (B - A.mean(0)) / (A.std(0) + 1e-8), "epsilon"),
    ("softmax_loss", pasted("softmax_loss", "2 * reg * W", "2 * reg * W / len(X)"), "divided by N"),
    ("scores_for", lambda p: np.log(p / p.prod() ** (1 / len(p))), "product"),
    (
        "input_gradient",
        pasted("input_gradient", "X @ W1 > 0", "np.maximum(0, X @ W1) / (X @ W1)"),
        "kink",
    ),
    ("log_sigmoid", lambda x: np.log(scipy.special.expit(x)), "sigmoid is computed first"),
    ("softmax", lambda F: np.nan_to_num(naive(F - F.max())), "mistake. The whole batch's"),
    ("balanced_weights", lambda y, K: len(y) / (K * np.bincount(y)), "minlength"),
    ("balanced_weights", lambda y, K: len(y) / len(set(y)) / np.bincount(y), "minlength"),
    ("balanced_weights", pasted("balanced_weights", "zeros(K)", "zeros_like(counts)"), "integers"),
    ("cross_entropy", lambda F, y: min(su.cross_entropy(F, y), 50), "a guess"),
    # Faults that any answer can have.
    ("softmax", lambda F: print(end=""), "return statement"),
    ("softmax", lambda F: su.softmax(F).ravel(), "should have shape (1, 2)"),
    ("softmax", lambda F: F[7], "raised IndexError"),
    ("softmax", lambda F: "text", "should be numbers"),
    ("softmax", lambda F: su.softmax(F) + 0j, "should be numbers"),
    ("softmax", lambda F: su.softmax(np.add(F, 1, out=F)), "changed its input scores"),
    ("softmax", lambda F: exit(), "raised SystemExit"),
    ("svm_loss", lambda W, X, y, reg: 1.0, "return 2 values"),
    # Clues, where no known mistake fits.
    ("log_sigmoid", lambda x: np.logaddexp(0, -x), "wrong sign"),
    ("log_sigmoid", lambda x: -3 * np.logaddexp(0, -x), "always 3 times"),
    ("log_sigmoid", lambda x: 2 - np.logaddexp(0, -x), "always 2 too large"),
    (
        "smoothed_loss",
        pasted("smoothed_loss", ".mean()", ".mean() * len(labels)"),
        "shape[0] times",
    ),
    ("min_p", lambda p, ratio: p**2, "never uses `ratio`"),
    ("min_p", eval("lambda p, ratio: p * ratio * K", {"K": 3}), "uses `K` from elsewhere"),
    ("brier_score", lambda P, y: round(pasted("brier_score")(P, y), 3), "slightly off"),
    # The rules that a task states.
    (
        "cross_entropy",
        lambda F, y: su.cross_entropy(F, y),
        "calls cross_entropy from softmax_utils",
    ),
    ("cross_entropy", lambda F, y: -picked(scipy.special.log_softmax(F, 1), y).mean(), "scipy"),
    ("cross_entropy", EXERCISES["cross_entropy"].solution, "NumPy alone"),
    ("softmax_loss", su.softmax_loss, "NumPy alone"),
    (
        "cross_entropy",
        pasted(
            "cross_entropy",
            "np.mean(log_sums - true_scores)",
            "np.mean([a - b for a, b in zip(log_sums, true_scores)])",
        ),
        "loop",
    ),
    (
        "worst_violation",
        pasted(
            "worst_violation",
            "violations.max(axis=1)",
            "np.apply_along_axis(np.max, 1, violations)",
        ),
        "loop",
    ),
    (
        "worst_violation",
        pasted("worst_violation", "violations.max(axis=1)", "np.max([v for v in violations.T], 0)"),
        "loop",
    ),
    (
        "softmax_backward",
        pasted(
            "softmax_backward",
            "p * (upstream - average)",
            "(np.diag(p) - np.outer(p, p)) @ upstream",
        ),
        "Jacobian",
    ),
]


@pytest.mark.parametrize("name, answer, words", WRONG)
def test_wrong_answers_as_learners_write_them(name, answer, words):
    result = check(name, answer)
    assert not result.passed and words in result.prose


@pytest.mark.parametrize(
    "name, answer",
    [
        ("softmax", lambda F: [scipy.special.softmax(row).tolist() for row in F]),
        ("softmax", lambda F: 1 / np.exp(F[:, None, :] - F[:, :, None]).sum(axis=2)),
        ("softmax", lambda F: np.exp(F - su.logsumexp(F)[:, None])),
        ("cross_entropy", lambda F, y: (np.logaddexp.reduce(F, axis=1) - picked(F, y)).mean()),
        ("cross_entropy", pasted("cross_entropy", "    return", "    print(scores)\n    return")),
        ("svm_loss", su.svm_loss),
        ("perplexity", lambda L, n: np.exp(np.repeat(L, n).mean())),
        ("log_sigmoid", lambda x: -np.logaddexp(0, -x)),
        ("kl_divergence", lambda q, p: scipy.special.rel_entr(q, p).sum()),
        ("smoothed_loss", lambda F, y, a: su.cross_entropy(F, y, label_smoothing=a)),
        ("precision_and_recall", lambda C: np.diag(C) / np.array([C.sum(0), C.sum(1)])),
        ("standardize", pasted("standardize", "np.where(is_constant", "np.where(spread == 0")),
    ],
)
def test_other_correct_methods_pass(name, answer):
    assert check(name, answer).passed


def test_two_mistakes_in_two_results_are_both_named():
    message = check("svm_loss", lambda *case: EXERCISES["svm_loss"].starter(*case)).message
    assert "true class is counted" in message and "factor of 2" in message


def test_the_smallest_failing_input_is_shown():
    assert "[[1000. 1001.]]" in check("softmax", naive).message


def test_hints_come_one_at_a_time():
    assert [hint("scores_for").message.count("Hint") for _ in range(4)] == [1, 2, 3, 3]


def test_misuse_is_explained():
    with pytest.raises(ValueError, match="no exercise 'sofmax'"):
        check("sofmax", naive)
    with pytest.raises(TypeError, match="without calling it"):
        check("softmax", np.ones(2))


def test_the_exercise_in_the_contributors_guide_works():
    guide = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    namespace = vars(lesson02) | {"NO_LOOP": rules.NO_LOOP}
    exec(re.search(r"```python\n(.*?)```", guide, re.S)[1], namespace)
    exercise = namespace["LEAD"]
    assert examine(exercise, exercise.solution).passed
    verdict = examine(exercise, lambda F: F.max(1) - F.min(1))
    assert list(diagnose(exercise, verdict.calls, verdict.failure)) == exercise.mistakes
