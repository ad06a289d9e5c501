"""Tables that trouble gradient descent, and how scikit-learn does on them.."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

Table = tuple[np.ndarray, np.ndarray]
Maker = Callable[[Generator, int], Table]


def labels(rng: Generator, signal: Any, K: int = 3, strength: float = 3, noise: float = 1) -> Any:
    W = rng.normal(0, strength / signal.shape[1] ** 0.5, (signal.shape[1], K))
    return (signal @ W + noise * rng.gumbel(size=(len(signal), K))).argmax(axis=1)


def disguised(D: int, disguise: Callable[..., Any] = lambda rng, Z: Z, **options: Any) -> Maker:
    """The labels follow normal columns, which the model sees only in disguise."""

    def make(rng: Generator, N: int) -> Table:
        Z = rng.normal(size=(N, D))
        y = labels(rng, Z, **options)
        return disguise(rng, Z), y

    return make


def direct(columns: Callable[..., Any], **options: Any) -> Maker:
    def make(rng: Generator, N: int) -> Table:
        X = columns(rng, N)
        return X, labels(rng, X - np.median(X, axis=0), **options)

    return make


def typo(rng: Generator, Z: np.ndarray) -> np.ndarray:
    Z[0, 9] = 99999
    return Z


def dummies(rng: Generator, N: int) -> np.ndarray:
    return np.column_stack([rng.normal(size=(N, 10)), pd.get_dummies(rng.zipf(2.5, N))])


def rare_class(rng: Generator, N: int) -> Table:
    Z = rng.normal(size=(N, 20))
    return Z, 2 * Z[:, 0] - 9 + rng.logistic(size=N) > 0


def long_tail(rng: Generator, N: int) -> Table:
    y = np.minimum(rng.zipf(1.7, N), 30) - 1
    return rng.normal(0, 0.8, (30, 20))[y] + rng.normal(size=(N, 20)), y


def wide(rng: Generator, N: int) -> Table:
    y = rng.integers(0, 3, N)
    return rng.normal(0, 0.15, (3, 1500))[y] + rng.normal(size=(N, 1500)), y


def powers(rng: Generator, N: int) -> Table:
    X = PolynomialFeatures(4).fit_transform(rng.uniform(1, 3, (N, 4)))
    return X, labels(rng, StandardScaler().fit_transform(X), strength=10)


def bundled(name: str) -> Maker:
    def make(rng: Generator, N: int) -> Table:
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        order = rng.permutation(len(y))
        return X[order], y[order]

    return make


# The number of training rows, and a maker of that many and more.
TABLES: dict[str, tuple[int, Maker]] = {
    "a typo": (20_000, disguised(10, typo)),
    "rare dummies": (60_000, direct(dummies, strength=10)),
    "Pareto": (60_000, direct(lambda rng, N: rng.pareto(1.16, (N, 10)))),
    "Cauchy": (60_000, direct(lambda rng, N: rng.standard_cauchy((N, 20)))),
    "one in a thousand": (60_000, rare_class),
    "a shared factor": (
        60_000,
        disguised(20, lambda rng, Z: rng.normal(size=(len(Z), 1)) + Z / 100),
    ),
    "running totals": (20_000, disguised(200, lambda rng, Z: Z.cumsum(axis=1))),
    "400 noisy rows": (400, disguised(10, strength=0.8)),
    "no signal": (400, disguised(10, strength=0)),
    "no noise": (30_000, disguised(10, noise=0)),
    "missing as -999": (20_000, disguised(10, lambda rng, Z: np.where(Z > 2.5, -999, Z))),
    "a long tail of classes": (20_000, long_tail),
    "more columns than rows": (120, wide),
    "powers": (10_000, powers),
    "breast cancer": (340, bundled("breast_cancer")),
    "digits": (1100, bundled("digits")),
}


@cache
def split(name: str) -> tuple[Table, Table, float, float]:
    """Training rows, test rows, and the peer's accuracy and log-loss on those."""
    N, make = TABLES[name]
    X, y = make(np.random.default_rng(7), 2 * N + 3000)
    peer = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(X[:N], y[:N])
    test = X[N:], y[N:]
    return (X[:N], y[:N]), test, peer.score(*test), log_loss(y[N:], peer.predict_proba(X[N:]))


def peer_networks_loss(name: str) -> float:
    """That of a scaled MLPClassifier, which stops early where there are rows to spare."""
    (X, y), (X_test, y_test), *_ = split(name)
    network = MLPClassifier(64, random_state=0, early_stopping=len(X) > 5000)
    return log_loss(
        y_test, make_pipeline(StandardScaler(), network).fit(X, y).predict_proba(X_test)
    )
