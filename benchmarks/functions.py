"""The softmax functions and the losses, each library on its default threads."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
import scipy.special
import torch
from sklearn.linear_model import LogisticRegression

import softmax_utils as su
from benchmarks.measure import header, row, seconds

NAMES = ["softmax", "log_softmax", "logsumexp"]
SHAPES = [(1, 10), (300, 3), (500, 10), (10_000, 2), (20_000, 5), (60_000, 10), (10_000, 16)]
SHAPES += [(1_000_000, 3), (1_000_000, 10), (5_000, 50), (2_000, 1_000), (200, 50_000)]
SHAPES += [(1, 50_000), (8, 32_000), (700, 120)]
rng = np.random.default_rng(1)


def softmax_functions() -> None:
    # PyTorch's threads spin for a while after each call, so it is timed apart, and last.
    cases = [(shape, dtype) for shape in SHAPES for dtype in ("float32", "float64")]
    inputs = [rng.normal(0, 3, shape).astype(dtype) for shape, dtype in cases]
    ours, by_scipy = np.transpose(
        [
            seconds(partial(getattr(su, name), x), partial(getattr(scipy.special, name), x, -1))
            for x in inputs
            for name in NAMES
        ]
    ).reshape(2, len(cases), len(NAMES))
    by_torch = np.array(
        [
            seconds(*(partial(getattr(torch, name), torch.from_numpy(x), -1) for name in NAMES))
            for x in inputs
        ]
    )
    ratios = np.dstack([by_scipy / ours, by_torch / ours])
    header("Function", "Against SciPy", "Worst shape", "Against PyTorch", "Worst shape")
    groups = [*ratios.swapaxes(0, 1), ratios.reshape(-1, 2)]
    for name, pairs in zip([*NAMES, "all three"], groups, strict=True):
        summary = [value for peer in pairs.T for value in (geometric_mean(peer), peer.min())]
        row([name, *(f"{value:.2f}" for value in summary)])
    header("Rows x classes", "dtype", *NAMES)
    for ((N, K), dtype), pairs in zip(cases, ratios, strict=True):
        row([f"{N:,} x {K:,}", dtype, *("{:.2f} / {:.2f}".format(*pair) for pair in pairs)])


def with_gradient(loss: Callable[..., Any], W: Any, X: Any, y: Any) -> None:
    W = W.detach().requires_grad_()
    (loss(X @ W, y) + 0.1 * W.square().sum()).backward()


def losses() -> None:
    header("60,000 rows, 10 classes", "dtype", "Ours (ms)", "Against PyTorch")
    cross_entropy, hinge = torch.nn.functional.cross_entropy, torch.nn.functional.multi_margin_loss
    for dtype in "float32", "float64":
        X, W = rng.random((60_000, 784)).astype(dtype), rng.normal(0, 0.1, (784, 10)).astype(dtype)
        F, y = X @ W, rng.integers(0, 10, len(X))
        tF, tW, tX, ty = map(torch.from_numpy, (F, W, X, y))
        pairs: dict[str, tuple[Callable[[], object], ...]] = {
            "`cross_entropy`": (partial(su.cross_entropy, F, y), partial(cross_entropy, tF, ty)),
            "`hinge`": (partial(su.hinge, F, y), partial(hinge, tF, ty)),
            "`softmax_loss`, D = 784": (
                partial(su.softmax_loss, W, X, y, 0.1),
                partial(with_gradient, cross_entropy, tW, tX, ty),
            ),
            "`svm_loss`, D = 784": (
                partial(su.svm_loss, W, X, y, 0.1),
                partial(with_gradient, hinge, tW, tX, ty),
            ),
        }
        for name, calls in pairs.items():
            (ours,), (peer,) = (seconds(call, rounds=15) for call in calls)
            row([name, dtype, f"{1e3 * ours:.1f}", f"{peer / ours:.2f}"])


def weights_padding_and_labels() -> None:
    header("float32 scores", "Shape", "Ours (ms)", "Against PyTorch")
    peers = torch.nn.functional
    for shape in (32, 10), (60_000, 10), (8, 256, 100), (4, 128, 32_000):
        F, K = rng.normal(0, 3, shape).astype("float32"), shape[-1]
        y, w = rng.integers(0, K, shape[:-1]), rng.uniform(0.1, 5, K).astype("float32")
        padded, t = np.where(rng.random(y.shape) < 0.3, -100, y), np.float32(F > 1)
        tF, tt, tw = map(torch.from_numpy, (F.reshape(-1, K), t.reshape(-1, K), w))
        ty, tpadded = torch.from_numpy(y.ravel()), torch.from_numpy(padded.ravel())
        pairs: dict[str, tuple[Callable[[], object], ...]] = {
            "`weight`": (
                partial(su.cross_entropy, F, y, weight=w),
                partial(peers.cross_entropy, tF, ty, tw),
            ),
            "`ignore_index`, 30% padding": (
                partial(su.cross_entropy, F, padded, ignore_index=-100),
                partial(peers.cross_entropy, tF, tpadded),
            ),
            "`binary_cross_entropy`": (
                partial(su.binary_cross_entropy, F, t),
                partial(peers.binary_cross_entropy_with_logits, tF, tt),
            ),
        }
        for name, calls in pairs.items():
            (ours,), (peer,) = (seconds(call, rounds=15) for call in calls)
            row(
                [
                    name,
                    " x ".join(f"{n:,}" for n in shape),
                    f"{1e3 * ours:.3g}",
                    f"{peer / ours:.2f}",
                ]
            )


def other_calls() -> None:
    def fresh_import(module: str) -> Callable[[], object]:
        return partial(subprocess.run, [sys.executable, "-c", f"import {module}"], check=True)

    header("Call", "Ours (ms)", "Peer", "Against it")
    data = su.load_fashion_mnist()
    model, peer = su.train(*data.train), LogisticRegression(tol=1).fit(*data.train)
    for X in data.train.X, data.train.X[:1]:
        ours, theirs = seconds(partial(model.predict, X), partial(peer.predict, X))
        row(
            [
                f"`predict`, N = {len(X):,}",
                f"{1e3 * ours:.2f}",
                "scikit-learn",
                f"{theirs / ours:.2f}",
            ]
        )
    ours, theirs = seconds(fresh_import("softmax_utils"), fresh_import("scipy.special"))
    row(["Start Python and import", f"{1e3 * ours:.0f}", "`scipy.special`", f"{theirs / ours:.2f}"])
    for size in "sample", "full":
        (ours,) = seconds(partial(su.load_fashion_mnist, size))
        row([f"Load the {size} data", f"{1e3 * ours:.0f}", "", ""])


def main() -> None:
    softmax_functions()
    losses()
    weights_padding_and_labels()
    other_calls()
