"""The time from raw pixels to 84.2% test accuracy on all of Fashion-MNIST."""

import os
import warnings
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import softmax_utils as su
from benchmarks.measure import header, row, seconds

TARGET, PATIENCE = 0.842, 25  # accuracy, and seconds for one fit
Predict = Callable[[Any], Any]


def ours(X: Any, y: Any, epochs: int) -> Predict:
    return su.train(X, y, epochs=epochs).predict


def centring(X: Any) -> Callable[[Any], Any]:
    mean = X.mean(axis=0, dtype=np.float32)
    return lambda X: (X - mean) / np.float32(255)


def standardizing(X: Any) -> Callable[[Any], Any]:
    scaler = StandardScaler().fit(X.astype(np.float32))
    return lambda X: scaler.transform(X.astype(np.float32))


def scikit_learn(
    solver: str, preparation: Callable[..., Any], X: Any, y: Any, iterations: int
) -> Predict:
    prepare = preparation(X)
    model = LogisticRegression(solver=solver, max_iter=iterations, random_state=0).fit(
        prepare(X), y
    )
    return lambda X: model.predict(prepare(X))


def pytorch(X: Any, y: Any, epochs: int) -> Predict:
    """Minibatches of 256, momentum, and a step size that falls to zero."""
    torch.manual_seed(0)
    prepare, layer = centring(X), torch.nn.Linear(784, 10)
    inputs, labels = torch.from_numpy(prepare(X)), torch.from_numpy(y)
    optimizer = torch.optim.SGD(layer.parameters(), lr=0.3, momentum=0.9)
    batches = [rows for _ in range(epochs) for rows in torch.randperm(len(y)).split(256)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for rows in batches:
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(layer(inputs[rows]), labels[rows]).backward()
        optimizer.step()
        schedule.step()
    return lambda X: layer(torch.from_numpy(prepare(X))).argmax(1).numpy()


def main() -> None:
    torch.set_num_threads(os.cpu_count() or 1)
    warnings.simplefilter("ignore", ConvergenceWarning)
    data = su.load_fashion_mnist("full")
    few, many = list(range(1, 16)), [10, 20, 30, 35, 40, 45, 50, 60, 70, 85, 100, 130]
    methods: dict[str, tuple[Callable[..., Predict], list[int]]] = {
        "`train`": (ours, few),
        "`train`, default epochs": (ours, [5]),
        "PyTorch, SGD with momentum": (pytorch, few),
        "scikit-learn lbfgs, centred": (partial(scikit_learn, "lbfgs", centring), many),
        "scikit-learn lbfgs, standardized": (partial(scikit_learn, "lbfgs", standardizing), many),
        **{
            f"scikit-learn {solver}, centred": (partial(scikit_learn, solver, centring), few)
            for solver in ("newton-cg", "sag", "saga")
        },
    }
    header("Method", "Epochs or iterations", "Accuracy", "Seconds", "Times as long as `train`")
    ours_took = 0.0
    for name, (fit, budgets) in methods.items():
        for budget in budgets:
            start = perf_counter()
            predict = fit(*data.train, budget)
            took = perf_counter() - start
            accuracy = np.mean(predict(data.test.X) == data.test.y)
            if accuracy >= TARGET or took > PATIENCE:
                break
        if accuracy >= TARGET:
            (took,) = seconds(partial(fit, *data.train, budget), rounds=3)
        ours_took = ours_took or took
        ratio = f"{took / ours_took:.1f}" if accuracy >= TARGET else "did not get there"
        row([name, budget, f"{accuracy:.2%}", f"{took:.2f}", ratio])
