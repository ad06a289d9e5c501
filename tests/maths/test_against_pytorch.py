"""An independent check of values, gradients and the conventions that lesson 06 lists."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

import softmax_utils as su

pytestmark = pytest.mark.slow
torch = pytest.importorskip("torch", reason="PyTorch is large; .ci/run installs it")
rng = np.random.default_rng(0)


@pytest.mark.parametrize("K", [3, 50])
def test_losses_and_gradients(K):
    W, X, y = rng.normal(size=(4, K)), rng.normal(size=(20, 4)), rng.integers(0, K, 20)
    peers = torch.nn.functional
    for ours, peer, factor in [
        (su.softmax_loss, peers.cross_entropy, 1),
        (su.svm_loss, peers.multi_margin_loss, K),
    ]:
        weights = torch.tensor(W, requires_grad=True)
        loss = (
            factor * peer(torch.tensor(X) @ weights, torch.tensor(y)) + 0.1 * weights.square().sum()
        )
        loss.backward()
        assert_allclose(ours(W, X, y, 0.1)[0], loss.item())
        assert_allclose(ours(W, X, y, 0.1)[1], weights.grad.numpy())
    smoothed = peers.cross_entropy(torch.tensor(X @ W), torch.tensor(y), label_smoothing=0.2)
    assert_allclose(su.cross_entropy(X @ W, y, label_smoothing=0.2), smoothed.item())


@pytest.mark.parametrize("factor, passed", [(1, True), (0, False), (1.02, False)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_gradient_check_judges_a_loss_only_in_float64(factor, passed, dtype):
    rng = np.random.default_rng(1)
    X, y = torch.tensor(rng.normal(size=(20, 4))).to(dtype), torch.tensor(rng.integers(0, 3, 20))

    def objective(W):
        weights = torch.tensor(W, dtype=dtype, requires_grad=True)
        loss = torch.nn.functional.cross_entropy(X @ weights, y)
        loss.backward()
        return loss.item(), factor * weights.grad.numpy()

    result = su.gradient_check(objective, rng.normal(size=(4, 3)))
    assert (result.conclusive, result.passed) == ((True, passed) if dtype.itemsize == 8 else (0, 0))


@pytest.mark.parametrize("shape", [(), (7,), (3, 5), (2, 3, 4), (900, 50)])
@pytest.mark.parametrize("K, dtype", [(4, "float64"), (4, "float32"), (70, "float64")])
def test_cross_entropy_in_every_combination(shape, K, dtype):
    if K * np.prod(shape) > 10**6:
        shape = 60, 50
    F, y = rng.normal(0, 3, (*shape, K)).astype(dtype), rng.integers(0, K, shape)
    padding = np.arange(y.size).reshape(shape) % 3 == 1
    weights = [None, np.append(rng.uniform(0.1, 5, K - 1), 2).astype(dtype)]
    targets = [(y, None), (su.softmax(F[..., ::-1]), None), (np.where(padding, -100, y), -100)]
    targets.append((np.maximum(y, 1) * ~padding, 0))
    for weight, (target, ignore), smoothing, reduction in product(
        weights, targets, [0, 0.2], ["mean", "sum", "none"]
    ):
        options = {"label_smoothing": smoothing, "reduction": reduction}
        theirs = torch.nn.functional.cross_entropy(
            torch.tensor(F.reshape(-1, K)),
            torch.tensor(np.reshape(target, (y.size, *np.shape(target)[len(shape) :]))),
            weight=None if weight is None else torch.tensor(weight),
            ignore_index=-100 if ignore is None else ignore,
            **options,
        )
        ours = su.cross_entropy(F, target, weight=weight, ignore_index=ignore, **options)
        assert ours.dtype == dtype and ours.shape == (shape if reduction == "none" else ())
        digits = 1000 * np.finfo(dtype).eps
        assert_allclose(ours.ravel(), theirs.numpy().ravel(), rtol=digits, atol=digits)


@pytest.mark.parametrize("shape", [(), (7,), (7, 1), (3, 5, 2), (500, 300)])
@pytest.mark.parametrize("reduction", ["mean", "sum", "none"])
def test_binary_cross_entropy(shape, reduction):
    z = rng.normal(0, 30, shape)
    for t in rng.random(shape), rng.random(shape) < 0.5:
        theirs = torch.nn.functional.binary_cross_entropy_with_logits(
            torch.tensor(z), torch.tensor(t).double(), reduction=reduction
        )
        assert_allclose(su.binary_cross_entropy(z, t, reduction=reduction), theirs, atol=1e-13)
