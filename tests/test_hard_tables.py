"""`train` at its defaults, beside scikit-learn, on tables that trouble gradient descent."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from softmax_utils import hinge, train


def labels(rng, signal, K=3, strength=3.0, noise=1.0):
    W = rng.normal(0, strength / signal.shape[1] ** 0.5, (signal.shape[1], K))
    return (signal @ W + noise * rng.gumbel(size=(len(signal), K))).argmax(axis=1)


def disguised(D, disguise=lambda rng, Z: Z, **options):
    """The labels follow normal columns, which the model sees only in disguise."""

    def make(rng, N):
        Z = rng.normal(size=(N, D))
        y = labels(rng, Z, **options)
        return disguise(rng, Z), y

    return make


def direct(columns, **options):
    def make(rng, N):
        X = columns(rng, N)
        return X, labels(rng, X - np.median(X, axis=0), **options)

    return make


def typo(rng, Z):
    Z[0, 9] = 99999
    return Z


def dummies(rng, N):
    return np.column_stack([rng.normal(size=(N, 10)), pd.get_dummies(rng.zipf(2.5, N))])


def rare_class(rng, N):
    Z = rng.normal(size=(N, 20))
    return Z, 2 * Z[:, 0] - 9 + rng.logistic(size=N) > 0


def long_tail(rng, N):
    y = np.minimum(rng.zipf(1.7, N), 30) - 1
    return rng.normal(0, 0.8, (30, 20))[y] + rng.normal(size=(N, 20)), y


def wide(rng, N):
    y = rng.integers(0, 3, N)
    return rng.normal(0, 0.15, (3, 1500))[y] + rng.normal(size=(N, 1500)), y


def powers(rng, N):
    X = PolynomialFeatures(4).fit_transform(rng.uniform(1, 3, (N, 4)))
    return X, labels(rng, StandardScaler().fit_transform(X), strength=10)


def bundled(name):
    def make(rng, N):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        order = rng.permutation(len(y))
        return X[order], y[order]

    return make


def slow(*table):
    return *table, pytest.mark.slow


# The number of training rows, and a maker of that many and more.
TABLES = {
    "a typo": (20_000, disguised(10, typo)),
    "rare dummies": slow(60_000, direct(dummies, strength=10)),
    "Pareto": slow(60_000, direct(lambda rng, N: rng.pareto(1.16, (N, 10)))),
    "Cauchy": (60_000, direct(lambda rng, N: rng.standard_cauchy((N, 20)))),
    "one in a thousand": (60_000, rare_class),
    "a shared factor": (
        60_000,
        disguised(20, lambda rng, Z: rng.normal(size=(len(Z), 1)) + Z / 100),
    ),
    "running totals": slow(20_000, disguised(200, lambda rng, Z: Z.cumsum(axis=1))),
    "400 noisy rows": (400, disguised(10, strength=0.8)),
    "no signal": (400, disguised(10, strength=0)),
    "no noise": (30_000, disguised(10, noise=0)),
    "missing as -999": slow(20_000, disguised(10, lambda rng, Z: np.where(Z > 2.5, -999, Z))),
    "a long tail of classes": slow(20_000, long_tail),
    "more columns than rows": slow(120, wide),
    "powers": slow(10_000, powers),
    "breast cancer": (340, bundled("breast_cancer")),
    "digits": slow(1100, bundled("digits")),
}
each_table = pytest.mark.parametrize(
    "name", [pytest.param(name, marks=table[2:]) for name, table in TABLES.items()]
)


@cache
def split(name):
    """Training rows, test rows, and the peer's accuracy and log-loss on those."""
    N, make = TABLES[name][:2]
    X, y = make(np.random.default_rng(7), 2 * N + 3000)
    peer = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(X[:N], y[:N])
    test = X[N:], y[N:]
    return (X[:N], y[:N]), test, peer.score(*test), log_loss(y[N:], peer.predict_proba(X[N:]))


def guessing_loss(y_train, y_test):
    return log_loss(y_test, np.tile(np.bincount(y_train) / len(y_train), (len(y_test), 1)))


@each_table
def test_softmax_is_within_two_points_and_a_tenth_of_the_log_loss(name):
    training, (X, y), accuracy, loss = split(name)
    model = train(*training)
    assert model.score(X, y) >= accuracy - 0.02
    assert log_loss(y, model.predict_proba(X)) <= 1.1 * loss


@each_table
def test_the_svm_keeps_up(name):
    training, test, accuracy, _ = split(name)
    model = train(*training, loss="svm")
    if accuracy > 0.5:
        assert model.score(*test) >= accuracy - 0.03
    else:  # where no class is likelier than all the others together, the hinge's best is a tie
        assert hinge(model.scores(training[0]), training[1]) <= 1.01 * (len(model.classes) - 1)


@each_table
def test_a_network_is_no_worse_than_guessing_and_learns_what_there_is(name):
    training, (X, y), _, loss = split(name)
    guess = guessing_loss(training[1], y)
    ours = log_loss(y, train(*training, hidden=64).predict_proba(X))
    assert ours <= guess + 1e-6
    assert ours < (guess + loss) / 2 or loss > 0.7 * guess
