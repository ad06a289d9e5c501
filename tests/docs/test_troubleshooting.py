"""Every row of docs/troubleshooting.md in PyTorch: its cause, its symptom and its repair."""

import json
import re
from functools import partial
from math import inf, isfinite, isnan, log

import numpy as np
import pytest
from pytest import approx

import softmax_utils as su
from tests import ROOT

pytestmark = pytest.mark.slow
torch = pytest.importorskip("torch")
nn, F, gradcheck = torch.nn, torch.nn.functional, torch.autograd.gradcheck

DOCS = ROOT / "docs"
PAGE = (DOCS / "troubleshooting.md").read_text(encoding="utf-8")
(CHECKS,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
ROWS = [
    [cell.strip() for cell in line.strip("|").split("|")]
    for line in PAGE.splitlines()
    if line.startswith("|") and not line.startswith(("| Symptom |", "|---"))
]
LINK = re.compile(r"\]\((\.\./notebooks/[^)#]+)#?([^)]*)\)")
TESTED = []
N, K = 120, 3


def row(symptom):
    """Mark a test as the one for the row with this symptom."""

    def register(test):
        TESTED.append(symptom)
        return test

    return register


@pytest.fixture(autouse=True)
def seeded_on_one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    yield
    torch.set_num_threads(threads)


def clouds(lead=2.0, n=N):
    """Balanced classes, whose features serve as scores too."""
    y = torch.arange(n) % K
    return torch.randn(n, K) + lead * F.one_hot(y), y


def network():
    return nn.Sequential(
        nn.Linear(K, 16), nn.ReLU(), nn.Linear(16, 16), nn.ReLU(), nn.Linear(16, K)
    )


def fit(model, X, y, lr=0.5, loss=F.cross_entropy, rule=torch.optim.SGD, zero=True, step=True):
    """The loss before each of 200 steps."""
    optimizer, history = rule(model.parameters(), lr=lr), []
    for _ in range(200):
        if zero:
            optimizer.zero_grad()
        value = loss(model(X), y)
        value.backward()
        if step:
            optimizer.step()
        history.append(value.item())
    return history


def shares_of(terms):
    return terms / terms.sum(dim=1, keepdim=True)


def standardized(X):
    std = X.std(dim=0)
    std[std == 0] = 1
    return (X - X.mean(dim=0)) / std


def run(block):
    names = {}
    exec(block, names)
    return names


# The page as a whole


def test_every_row_has_one_test():
    assert sorted(symptom for symptom, *_ in ROWS) == sorted(TESTED)


def test_every_row_has_a_linked_cause_and_two_repairs():
    for cells in ROWS:
        assert len(cells) == 4 and all(cells) and LINK.search(cells[1]), cells


def slugs(notebook):
    """The anchors that MyST gives to a notebook's headings."""
    if not notebook.exists():
        return []
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    headings = re.findall(r"^#{1,3} (.+)", text, re.MULTILINE)
    return [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in headings]


def test_every_link_leads_to_a_heading():
    links = LINK.findall(PAGE)
    assert len(links) == PAGE.count("](../notebooks") >= len(ROWS)
    assert [f"{path}#{slug}" for path, slug in links if slug not in slugs(DOCS / path)] == []


# Stop at the first bad operation


def test_errstate_stops_numpy_but_not_pytorch():
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        with pytest.raises(FloatingPointError):
            np.exp(1000.0)
        assert shares_of(torch.tensor([[1000.0]]).exp()).isnan()


@pytest.mark.filterwarnings("ignore:Anomaly Detection", "ignore:Error detected in")
def test_the_checked_step_names_the_operation_in_either_pass():
    checked_step, model, (X, y) = run(CHECKS)["checked_step"], network(), clouds()
    checked_step(model, F.cross_entropy, X, y)
    assert model[0].weight.grad.any()
    with pytest.raises(FloatingPointError, match="^exp returned"):
        checked_step(model, lambda f, y: F.nll_loss(shares_of((f + 100).exp()).log(), y), X, y)
    with pytest.raises(RuntimeError, match="PowBackward.*nan"):  # a length of 0 has slope inf * 0
        checked_step(model, lambda f, y: (f - f).square().sum().sqrt(), X, y)


@pytest.mark.filterwarnings("ignore:Anomaly Detection", "ignore:Error detected in")
def test_the_limits_of_the_two_checks():
    x = torch.zeros(1, requires_grad=True)
    with torch.autograd.detect_anomaly():
        assert (x / x).isnan()
        x.sqrt().backward()
    assert x.grad.isinf()

    scores, hidden = torch.zeros(2), torch.tensor([False, True])
    with pytest.raises(FloatingPointError, match="masked_fill"), run(CHECKS)["StopAtNaN"]():
        scores.masked_fill(hidden, -inf)
    lenient = CHECKS.replace("not result.isfinite().all()", "result.isnan().any()")
    with run(lenient)["StopAtNaN"]():
        scores.masked_fill(hidden, -inf).softmax(dim=0)
        with pytest.raises(FloatingPointError, match="softmax"):
            (scores - inf).softmax(dim=0)


# NaN or inf


@row("NaN at the first step")
def test_constant_column():
    X, y = clouds()
    X[:, 0] = 7
    broken = (X - X.mean(dim=0)) / X.std(dim=0)
    assert not broken.isfinite().all() and isnan(fit(nn.Linear(K, K), broken, y)[0])
    assert fit(nn.Linear(K, K), standardized(X), y)[-1] < 0.6


@row("NaN when scores are large")
def test_overflow():
    scores = torch.tensor([[100.0, 99.0]])
    assert shares_of(scores.exp()).isnan().all()
    assert scores.softmax(dim=1)[0].tolist() == approx([0.731059, 0.268941], abs=1e-6)


@row("NaN in some rows, depending on the batch")
def test_one_maximum():
    scores = torch.tensor([[1000.0, 999.0], [1.0, 0.0]])
    assert shares_of((scores - scores.max()).exp()).isnan().any(dim=1).tolist() == [False, True]
    repaired = shares_of((scores - scores.amax(dim=1, keepdim=True)).exp())
    assert torch.allclose(repaired, scores.softmax(dim=1))


@row("`inf` on a confident mistake")
def test_log_after_softmax():
    scores, y = torch.tensor([[0.0, 800.0]]), torch.tensor([0])
    assert F.nll_loss(scores.softmax(dim=1).log(), y) == inf
    assert F.cross_entropy(scores, y) == 800


@row("NaN with one-hot targets")
def test_zero_times_log_zero():
    scores, y = torch.tensor([[0.0, -800.0], [0.0, -inf]]), torch.tensor([0, 0])
    targets = F.one_hot(y, 2).float()
    assert (targets * scores.softmax(dim=1).log()).sum(dim=1).isnan().all()
    assert F.cross_entropy(scores, targets, reduction="none").isnan().tolist() == [False, True]
    assert F.cross_entropy(scores, y) == 0


@row("The loss grows, then becomes NaN")
def test_too_large_a_step():
    X, y = clouds()
    two_layers = lambda: nn.Sequential(nn.Linear(K, 16), nn.Linear(16, K))  # noqa: E731
    history = fit(two_layers(), 100 * X, y, lr=1)
    assert history[0] < history[5] < inf and isnan(history[-1])
    assert fit(two_layers(), standardized(100 * X), y, lr=0.1)[-1] < 0.5


@row("`inf` or NaN only in float16")
def test_float16():
    scores = torch.tensor([[12.0, 0.0]]).half()
    assert shares_of(scores.exp()).isnan().any()
    assert shares_of(scores.float().exp()).sum().item() == approx(1)
    scores, y = torch.zeros(40_000, 10).half(), torch.zeros(40_000).long()
    assert F.cross_entropy(scores, y) == inf  # even the mean, because the sum comes first
    assert F.cross_entropy(scores.float(), y).item() == approx(log(10), rel=1e-4)


@row("NaN after one step of Adam in float16")
def test_adam_in_float16():
    X, y = clouds()
    X[:, 0] = 0  # so that some gradients are 0, as a dead unit's are
    history = fit(nn.Linear(K, K).half(), X.half(), y, lr=0.05, rule=torch.optim.Adam)
    assert isfinite(history[0]) and isnan(history[1])
    model = nn.Linear(K, K)
    model.forward = torch.autocast("cpu", torch.float16)(model.forward)
    assert model(X).dtype == torch.float16
    assert fit(model, X, y, lr=0.05, rule=torch.optim.Adam)[-1] < 0.6


@row("NaN in attention")
def test_attention_masks():
    x, keep = torch.randn(1, 2, 4).half(), torch.tensor([[True, False], [False, False]])
    scores = (x @ x.mT)[0]
    weights = scores.masked_fill(~keep, -inf).softmax(dim=1)
    assert weights.isnan().any(dim=1).tolist() == [False, True]
    # The constant must be stored in float16: PyTorch keeps a plain -1e9 wider while it multiplies.
    assert (scores + (~keep).half() * torch.tensor(-1e9).half())[keep].isnan().all()
    output = F.scaled_dot_product_attention(x, x, x, attn_mask=keep)[0]
    assert torch.allclose(output[0], x[0, 0]) and not output[1].any()


@row("NaN on a batch of padding")
def test_only_padding():
    def repaired(scores, y):
        return F.cross_entropy(scores, y, reduction="sum") / (y != -100).sum().clamp(min=1)

    (scores, y), padding = clouds(), torch.full((N,), -100)
    assert F.cross_entropy(scores, padding).isnan()
    assert repaired(scores, padding) == 0
    y[:50] = -100
    assert torch.isclose(repaired(scores, y), F.cross_entropy(scores, y))
    with pytest.raises(ValueError, match="mean"):
        su.cross_entropy(scores.numpy(), padding.numpy(), ignore_index=-100)


# A finite loss that is wrong


@row("Always 0")
def test_one_output():
    z, y = torch.randn(N, 1), torch.arange(N) % 2
    targets = y[:, None].float()
    assert F.cross_entropy(z, targets) == 0
    with pytest.raises(IndexError, match="out of bounds"):  # integer labels are caught
        F.cross_entropy(z, y)
    binary = F.binary_cross_entropy_with_logits(z, targets).item()
    assert binary > 0.5
    assert F.cross_entropy(F.pad(z, (1, 0)), y).item() == approx(binary, rel=1e-5)
    assert su.binary_cross_entropy(z.numpy(), targets.numpy()) == approx(binary, rel=1e-5)


@row("Negative")
def test_lost_minus_sign():
    scores, y = clouds()
    broken = scores.log_softmax(dim=1)[torch.arange(N), y].mean()
    assert broken < 0 and torch.isclose(F.cross_entropy(scores, y), -broken)


@row("Negative, and falls towards −1")
def test_nll_loss_on_probabilities():
    X, y = clouds(lead=6)
    broken = fit(nn.Sequential(nn.Linear(K, K), nn.Softmax(dim=1)), X, y, loss=F.nll_loss)
    assert max(broken) < 0 and -1 <= broken[-1] < -0.98
    repaired = fit(nn.Sequential(nn.Linear(K, K), nn.LogSoftmax(dim=1)), X, y, loss=F.nll_loss)
    assert 0 < repaired[-1] < 0.02


@row(r"Starts far above $\log K$")
def test_first_loss():
    (X, y), model = clouds(lead=0), nn.Linear(K, K)
    assert F.cross_entropy(model(X), y).item() == approx(log(K), abs=0.2)
    assert F.cross_entropy(model(X), y, reduction="sum") > 100 * log(K)
    nn.init.normal_(model.weight, std=20)
    assert F.cross_entropy(model(X), y) > 10 * log(K)


@row("An example's loss never passes 16.1, 18.4 or 27.6")
def test_epsilon():
    scores, y = torch.tensor([[0.0, 50.0], [0.0, 800.0]]), torch.tensor([0, 0])
    for epsilon, ceiling in (1e-7, 16.1), (1e-8, 18.4), (1e-12, 27.6):
        losses = -(scores.softmax(dim=1)[:, 0] + epsilon).log()
        assert losses.tolist() == approx([ceiling, ceiling], abs=0.05)
    assert F.cross_entropy(scores, y, reduction="none").tolist() == [50, 800]


@row("Too high, and barely depends on the labels' order")
def test_labels_in_a_column():
    def loss(labels):
        return -scores.log_softmax(dim=1)[torch.arange(N), labels].mean().item()

    scores, y = clouds(lead=6)
    column = y[:, None]
    assert loss(column) > 3 and loss(column[torch.randperm(N)]) == approx(loss(column), rel=1e-4)
    assert loss(column.flatten()) < 0.1
    with pytest.raises(RuntimeError, match="1D target"):
        F.cross_entropy(scores, column)


@row("Rows of probabilities do not sum to 1")
def test_wrong_axis():
    scores, ones = torch.randn(K, K), torch.ones(K)
    for broken in scores.softmax(dim=0), scores.exp() / scores.exp().sum(dim=1):
        assert not torch.allclose(broken.sum(dim=1), ones, atol=0.05)
    assert torch.allclose(scores.softmax(dim=-1).sum(dim=1), ones)


def sequences(time):
    """Good scores, shape (batch, time, K), their labels, and the right loss."""
    y = torch.randint(K, (40, time))
    scores = torch.randn(40, time, K) + 6 * F.one_hot(y, K)
    return scores, y, approx(su.cross_entropy(scores.numpy(), y.numpy()), rel=1e-4)


@row('On sequences, the error "Expected target size"')
def test_classes_last():
    scores, y, right = sequences(time=5)
    with pytest.raises(RuntimeError, match="Expected target size"):
        F.cross_entropy(scores, y)
    assert F.cross_entropy(scores.transpose(1, 2), y).item() == right


@row("On sequences, no error, but good predictions get a high loss")
def test_classes_last_when_time_equals_k():
    scores, y, right = sequences(time=K)
    over_time = F.nll_loss(scores.log_softmax(dim=1), y).item()
    assert F.cross_entropy(scores, y).item() == approx(over_time) and over_time > log(K)
    repaired = F.cross_entropy(scores.transpose(1, 2), y).item()
    assert repaired == right and repaired < 0.1


# The loss does not fall


@row(r"Stays at $\log K$")
def test_nothing_to_learn_or_no_update():
    (X, y), model, order = clouds(n=600), nn.Linear(K, K), torch.randperm(600)
    nn.init.normal_(model.weight, std=0.001)
    nn.init.zeros_(model.bias)
    assert fit(model, X, y, step=False)[-1] == approx(log(K), abs=0.02)
    assert fit(model, X[order], y)[-1] == approx(log(K), abs=0.02)
    assert fit(model, X[order], y[order])[-1] < 0.5


@row(r"Jumps, then sticks at $\log K$")
def test_dead_relus():
    (X, y), model = clouds(), network()
    X, adam = X + 3, partial(fit, rule=torch.optim.Adam)
    history = adam(model, X, y, lr=3)
    assert max(history) > 10 * history[0] and history[-1] == approx(log(K), abs=0.005)
    assert not model[:4](X).any()
    assert adam(model, X, y, lr=0.01)[-1] == approx(log(K), abs=0.005)  # too late for this model
    assert adam(network(), X, y, lr=0.01)[-1] < 0.5


@row(r"Sticks below $\log K$, and the commonest class always wins")
def test_entropy_of_the_labels():
    y, model = torch.tensor([0] * 108 + [1] * 6 + [2] * 6), nn.Linear(K, K)
    X = (torch.randn(N, K) + 4 * F.one_hot(y)) / 1000  # informative, but far too small
    shares = y.bincount() / N
    entropy = (-shares @ shares.log()).item()
    assert fit(model, X, y)[-1] == approx(entropy, abs=0.005) and entropy < log(K) / 2
    assert not model(X).argmax(dim=1).any()
    assert fit(nn.Linear(K, K), standardized(X), y)[-1] < entropy / 4


@row("Falls, then swings up and down")
def test_no_zero_grad():
    X, y = clouds()
    broken = np.array(fit(nn.Linear(K, K), X, y, zero=False))
    changes = np.diff(broken)[broken[:20].argmin() :]
    assert broken[:20].min() < broken[0] / 2
    assert changes[changes > 0].sum() > 0.3 and changes[changes < 0].sum() < -0.3
    repaired = fit(nn.Linear(K, K), X, y)
    assert np.diff(repaired).max() < 1e-6 and repaired[-1] < broken.min()


@row("Levels off far above 0, though accuracy is high")
def test_softmax_twice():
    (X, y), model = clouds(lead=6), nn.Sequential(nn.Linear(K, K), nn.Softmax(dim=1))
    assert fit(model, X, y)[-1] == approx(log(1 + (K - 1) / np.e), abs=0.02)
    assert (model(X).argmax(dim=1) == y).all()
    assert fit(model[:-1], X, y)[-1] < 0.02


@row("The hinge never falls below 1")
def test_hinge_counts_the_true_class():
    def hinge(scores, y):
        return (scores - scores.gather(1, y[:, None]) + 1).relu().sum(dim=1).mean()

    X, y = clouds(lead=6)
    assert min(fit(nn.Linear(K, K), X, y, loss=hinge)) == approx(1, abs=0.01)
    assert fit(nn.Linear(K, K), X, y, loss=F.multi_margin_loss)[-1] < 0.01
    X, y = clouds(lead=0)
    assert torch.isclose(K * F.multi_margin_loss(X, y), hinge(X, y) - 1)


# The gradient check fails


def problem():
    """Features, labels and weights, in float64."""
    X, y = clouds()
    return X.double(), y, torch.randn(K, K, dtype=torch.float64, requires_grad=True)


def check(loss, W, differentiated=None):
    """Run su.gradient_check on a PyTorch loss, perhaps with the gradient of another."""

    def function(weights):
        W = torch.tensor(weights, requires_grad=True)
        (differentiated or loss)(W).backward()
        return loss(W).item(), W.grad.numpy()

    return su.gradient_check(function, W.detach().numpy())


@row("Every entry is slightly off")
@pytest.mark.filterwarnings("ignore:Input #0 requires gradient")
def test_float32_or_a_tiny_step():
    def loss(W):
        return F.cross_entropy(X.to(W.dtype) @ W, y)

    X, y, W = problem()
    passes = partial(gradcheck, loss, raise_exception=False)
    for weights, step in (W.float(), 1e-4), (W, 1e-13):
        assert not passes(weights, eps=step)
        assert passes(weights, eps=step, atol=0.1)  # so the errors are small
    assert passes(W)


@row('`gradient_check` "cannot judge"')
def test_too_few_digits_or_random():
    X, y, W = problem()
    for_float32 = check(lambda W: F.cross_entropy(X.float() @ W.float(), y), W)
    assert "cannot judge" in for_float32.message
    assert check(lambda W: F.cross_entropy(X @ W, y), W)
    dropout = nn.Dropout()
    assert "cannot judge" in check(lambda W: F.cross_entropy(dropout(X) @ W, y), W).message
    dropout.eval()
    assert check(lambda W: F.cross_entropy(dropout(X) @ W, y), W)


@row("Off by a factor of $N$")
def test_mean_against_sum():
    def loss(W, reduction="mean"):
        return F.cross_entropy(X @ W, y, reduction=reduction)

    X, y, W = problem()
    message = check(loss, W, partial(loss, reduction="sum")).message
    says, measured = map(float, re.search(r"says (\S+), .* is (\S+)\.$", message).groups())
    assert says / measured == approx(N, rel=1e-4)
    assert check(loss, W)


@row("Fails only when `reg` is above 0")
def test_missing_penalty():
    def loss(reg):
        return lambda W: F.cross_entropy(X @ W, y) + reg * W.square().sum()

    X, y, W = problem()
    assert check(loss(0), W)
    for counted in 0, 0.25:  # no penalty, or half of it
        assert "failed" in check(loss(0.5), W, loss(counted)).message
    assert check(loss(0.5), W)
    loss(0)(W).backward()
    gradient = W.grad.clone()
    torch.optim.SGD([W], weight_decay=1).step()
    assert torch.equal(W.grad, gradient)


@row("A few entries of a hinge or ReLU are off")
def test_kink():
    def loss(W):
        return F.cross_entropy(X @ W.relu(), y)

    X, y, W = problem()
    on_kink = W.detach().clone()
    on_kink[0, 0] = 0
    assert not gradcheck(loss, on_kink.requires_grad_(), raise_exception=False)
    result = check(loss, on_kink)
    assert result and result.kinks == 1
    assert gradcheck(loss, W)
