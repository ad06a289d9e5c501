"""An independent check of values, gradients and the conventions that lesson 06 lists."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import softmax_utils as su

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
def test_gradient_check_judges_a_float32_loss(factor, passed):
    rng = np.random.default_rng(1)
    X, y = torch.tensor(rng.normal(size=(20, 4))).float(), torch.tensor(rng.integers(0, 3, 20))

    def objective(W):
        weights = torch.tensor(W, dtype=torch.float32, requires_grad=True)
        loss = torch.nn.functional.cross_entropy(X @ weights, y)
        loss.backward()
        return loss.item(), factor * weights.grad.numpy()

    result = su.gradient_check(objective, rng.normal(size=(4, 3)))
    assert result.conclusive and result.passed == passed
