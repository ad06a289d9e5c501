import math

import numpy as np
from numpy.testing import assert_allclose

import softmax_utils as su
from tests.helpers.examples import (
    POINTS,
    a,
    b,
    x,
    xy,
)
from tests.helpers.lessons import Run

FIGURES = {
    "confidence": (({"sure": a, "torn": b}, "uvw"), {"0 sure|numbers": a, "1 torn|numbers": b}),
    "exponential": (
        ([0, 1],),
        {"0 $e^f$|dots": xy([0, 1], [1, np.e]), "0 score|texts": "1.00 2.72"},
    ),
    "softmax_steps": (
        (x,),
        {
            "0 Scores|numbers": x,
            "1 Exponent|numbers": np.exp(x),
            "2 30.19|numbers": su.softmax(x),
        },
    ),
    "sigmoid": ((x, xy(a, b)), {"0 lead|class 0": xy(x, a), "0 probability|class 1": xy(x, b)}),
    "linear_classifier": (
        ([[1, 2]], [[1, 0], [-1, 0]]),
        {
            "0 Examples|numbers": [1, 2],
            "1 Weights|numbers": [1, 0, -1, 0],
            "2 Scores|numbers": [-1, 0],
            "3 Probabilities|numbers": [0.27, 0.73],
        },
    ),
    "probability_maps": (
        (POINTS, [2, 0, 1], {"mine": lambda X: su.softmax(X @ POINTS[[1, 2, 0]].T)}),
        {"0 mine|class 2": POINTS[:1], "0 feature 0|class 0": POINTS[1:2]},
    ),
}
EXPLORER_INPUTS = {"next_word": lambda: (su.datasets.gpt2().scores, su.datasets.gpt2().vocabulary)}
FRAMES = [
    ("next_word", {"prompt": 3}, "' man' 0.172"),
    ("scores_and_temperature", {}, "0.17 0.33 0.50 0.09 0.24 0.67 0.00 0.00 1.00"),
    ("scores_and_temperature", {"f0": -5}, "NaN NaN NaN 0.00 0.27 0.73"),
    ("scores_and_temperature", {"f0": 5, "f2": 5, "temperature": 0}, "0.42 0.50 0.00 0.50"),
    ("simplex", {"temperature": 100}, "0.336 0.334 0.329"),
    ("simplex", {"f0": -5, "f1": 5, "f2": -5}, "0.000 1.000 0.000"),
]
EQUIVALENT = {
    "odds": ["np.maximum(temperature, 1e-08)"],  # it is 0.1 or more
}


def test_what_the_prose_claims():
    run = Run(1).to("softmax_steps")
    assert run.f[3] == 2 * run.f[0] and 7 < run.softmax(run.f)[3] / run.softmax(run.f)[0] < 8
    f = run.to("real, prompt").real.scores[run.prompt]
    assert 0.3 < np.sort(su.softmax(f))[-6:].sum() < 0.4
    assert su.softmax(f, temperature=0.3).max() > 0.9
    assert (len(f), run.real.vocabulary[f.argmax()]) == (50_257, " man")
    run.to("linear_classifier")
    assert_allclose((run.X @ run.W)[[0, 3]], [[2, -1, -1], [0, 0, 0]])


# Answers to the exercises, by a model that saw only the tasks.


def odds__wrong_times_temperature(scores, a, b, temperature):
    return np.exp((scores[a] - scores[b]) * temperature)


def odds__wrong_divides_outside(scores, a, b, temperature):
    return np.exp(scores[a] - scores[b]) / temperature


def odds__wrong_missing_brackets(scores, a, b, temperature):
    return np.exp(scores[a] - scores[b] / temperature)


def odds__wrong_log_odds_reversed(scores, a, b, temperature):
    return (scores[b] - scores[a]) / temperature


def odds__wrong_epsilon(scores, a, b, temperature):
    p = su.softmax(scores / temperature)
    return p[a] / (p[b] + 1e-12)


def odds__wrong_betting_odds(scores, a, b, temperature):
    p = su.softmax(np.array([scores[a], scores[b]]) / temperature)[0]
    return p / (1 - p)


def odds__wrong_absolute_gap(scores, a, b, temperature):
    return np.exp(abs(scores[a] - scores[b]) / temperature)


def odds__wrong_scales_in_place(scores, a, b, temperature):
    scores /= temperature
    return np.exp(scores[a] - scores[b])


def odds__right_power(scores, a, b, temperature):
    return math.exp(scores[a] - scores[b]) ** (1 / float(temperature))


def odds__right_full_loop(scores, a, b, temperature):
    terms = []
    for s in scores:
        terms.append(math.exp(s / temperature))
    p = [t / sum(terms) for t in terms]
    print("probabilities:", p)
    return p[a] / p[b]


def odds__right_table(scores, a, b, temperature):
    logp = su.log_softmax(scores, temperature=temperature)
    return np.exp(np.subtract.outer(logp, logp))[a, b]


def predict__wrong_axis_zero(X, W):
    return np.argmax(X @ W, axis=0)


def predict__wrong_max_value(X, W):
    return np.max(X @ W, axis=1)


def predict__wrong_keepdims(X, W):
    return np.argmax(X @ W, axis=1, keepdims=True)


def predict__wrong_argsort_last(X, W):
    return np.argsort(X @ W, axis=1, kind="stable")[:, -1]


def predict__wrong_best_starts_at_zero(X, W):
    out = []
    for row in X @ W:
        best, winner = 0, 0
        for k, s in enumerate(row):
            if s > best:
                best, winner = s, k
        out.append(winner)
    return np.array(out)


def predict__wrong_where_max(X, W):
    scores = X @ W
    return np.where(scores == scores.max(axis=1, keepdims=True))[1]


def predict__wrong_global_shift(X, W):
    scores = X @ W
    terms = np.exp(scores - scores.max())
    return np.argmax(terms / terms.sum(axis=1, keepdims=True), axis=1)


def predict__wrong_sigmoid(X, W):
    return np.argmax(1 / (1 + np.exp(-(X @ W))), axis=1)


def predict__right_list_index(X, W):
    return [row.index(max(row)) for row in (X @ W).tolist()]


def predict__right_stable_sort(X, W):
    return np.argsort(-(X @ W), axis=1, kind="stable")[:, 0]


def predict__right_tournament(X, W):
    scores = X @ W
    print("scores", scores.shape)
    winner, best = np.zeros(len(X), dtype=int), scores[:, 0]
    for k in range(1, W.shape[1]):
        winner[scores[:, k] > best] = k
        best = np.maximum(best, scores[:, k])
    return winner


def scores_for__wrong_uncentred(p):
    return np.log(p)


def scores_for__wrong_subtracts_sum(p):
    return np.log(p) - np.log(p).sum()


def scores_for__wrong_log_of_mean(p):
    return np.log(p) - np.log(p.mean())


def scores_for__wrong_clipped(p):
    s = np.log(np.clip(p, 1e-15, 1))
    return s - s.mean()


def scores_for__wrong_logit(p):
    s = np.log(p / (1 - p))
    return s - s.mean()


def scores_for__wrong_product_underflows(p):
    return np.log(p / np.prod(p) ** (1 / len(p)))


def scores_for__wrong_moving_mean(p):
    s = np.log(p)
    for k in range(len(s)):
        s[k] -= s.mean()
    return s


def scores_for__wrong_z_score(p):
    s = np.log(p)
    return (s - s.mean()) / s.std()


def scores_for__right_pairwise(p):
    return np.log(p[:, None] / p[None, :]).mean(axis=1)


def scores_for__right_linear_system(p):
    A = np.eye(len(p))
    A[:, 0] -= 1
    A[0] = 1
    return np.linalg.solve(A, np.log(p) - np.log(p[0]))


def scores_for__right_python_tuple(p):
    logs = [math.log(v) for v in p]
    centre = math.fsum(logs) / len(logs)
    return tuple(v - centre for v in logs)
