"""The exercises' cases are strong enough to refuse every mutant of a solution that is wrong."""

import pytest
from mutants import mutants

from softmax_utils.exercises import EXERCISES
from softmax_utils.exercises.verdict import examine


def guarded(quantity):
    """What is never near 0 is not changed, beyond rounding, by a guard against 0."""
    return [f"np.maximum({quantity}, 1e-08)", f"{quantity} + 1e-12"]


# The mutants that are right on the whole of a task's domain, by a piece of the changed line.
EQUIVALENT = {
    "odds": ["np.maximum(temperature, 1e-08)"],  # it is 0.1 or more
    "softmax": guarded("terms.sum(axis=1, keepdims=True)"),
    "log_mean_exp": [*guarded("mean"), "top[:, -1]"],  # top has one column
    "cross_entropy": guarded("np.exp(shifted).sum(axis=1)"),
    "kl_divergence": [*guarded("q[possible] / p[possible]"), "q != 0"],  # a tiny ratio has a tiny q
    "smoothed_loss": guarded("np.exp(shifted).sum(axis=1, keepdims=True)"),
    "central_difference": ["np.maximum(2 * h, 1e-08)"],  # a smaller h measures only rounding
    "softmax_loss": [*guarded("np.exp(shifted).sum(axis=1, keepdims=True)"), *guarded("len(X)")],
    "softmax_backward": guarded("terms.sum()"),
    "worst_violation": ["labels] = -1", "np.maximum(-1, "],  # either 0 alone is floor enough
    "svm_loss": [*guarded("len(y)"), "violations != 0"],
    "scale_to_satisfy": ["smallest_lead >= 0"],  # 1 / 0 is inf
    "precision_and_recall": [*guarded("predicted"), *guarded("occurred")],
    "standardize": [
        "np.maximum(np.where(is_constant, 1, spread), 1e-08)",  # a spread is 1e-6 or more
        "X_train.mean(axis=0) == X_train.min(axis=0)",
        "X_train.max(axis=0) == X_train.mean(axis=0)",
    ],
    "brier_score": ["(Y - P) ** 2"],
    "input_gradient": ["X @ W1 >= 0"],  # either slope will do on the kink
    "min_p": guarded("kept.sum()"),
    "causal_attention": [*guarded("np.sqrt(keys.shape[1])"), "np.tri(len(keys))"],
    "balanced_weights": [*guarded("occurs.sum()"), *guarded("counts[occurs]"), "counts != 0"],
    "perplexity": [*guarded("counts.sum()"), "counts != 0"],
    "distillation_loss": guarded("T"),
}


@pytest.mark.parametrize("name", EXERCISES)
def test_each_mutant_is_refused_or_equivalent(name):
    exercise, pieces = EXERCISES[name], EQUIVALENT.get(name, [])
    verdicts = [(line, examine(exercise, mutant)) for line, mutant in mutants(exercise.solution)]
    survivors = [line for line, verdict in verdicts if verdict.failure is None]
    assert len(verdicts) > 10
    assert [line for line in survivors if not any(piece in line for piece in pieces)] == []
    assert [piece for piece in pieces if not any(piece in line for line in survivors)] == []
