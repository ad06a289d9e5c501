import numpy as np
import pytest

import softmax_utils as su
from softmax_utils.sampling import filtered
from tests.helpers.lessons import Run

pytestmark = pytest.mark.slow
MENDED = [
    ("batches:\n    cross_entropy(", "batches:\n    optimizer.zero_grad()\n    cross_entropy("),
    (".softmax(dim=1), y", ", y"),
    ("logits[0, 0]", "logits[0, -1]"),
]


def test_what_the_prose_claims_and_that_the_answers_mend_the_loops():
    run = Run(11, *MENDED, ("sum to one.", "sum to one. Été, 名前!\\n"))
    assert np.allclose(run.to("G = su.softmax").F.grad, run.G / 2, atol=1e-6)
    run.to("def untrained")
    theirs = Run(6).to("first J")
    model = run.to("def train").train(*run.untrained())
    assert np.allclose(model.weight.detach().T, theirs.W[:-1], atol=0.02)
    assert run.to("adam = ").best == 0.01 and "accuracy ≈ 0.8" in run.report(run.adam[0.01])
    assert np.isclose(run.to("plots.passage").losses.mean(), run.output.loss, rtol=1e-4)
    assert run.gpt2.config.n_embd == 768  # as lesson 10 says
    run.to("def total_loss")
    texts = ["A", "To be or not to be", run.text]
    alone = sum(run.total_loss([text]) for text in texts[1:])
    assert [run.total_loss(texts, side) for side in ("left", "right")] == pytest.approx(
        [alone] * 2, rel=1e-4
    )
    for f in run.to("def top_p").output.logits[0, :4]:
        assert np.allclose(run.top_p(f, 0.6), filtered(f, top_p=0.6), atol=1e-6)
    assert run.to("blind guess").loss < 0.5 and run.to("last training loss").loss < 1
    assert run.to("chosen = ").tokenizer.decode(run.tokens[0]).startswith("To be or not to be")


def test_the_recordings_are_the_models_own():
    from scripts.record_gpt2 import FILE, record

    assert FILE.stat().st_size < 2e6
    with np.load(FILE) as stored:
        fresh = record()
        assert list(stored) == list(fresh)
        for name, array in fresh.items():
            assert stored[name].dtype == array.dtype and np.allclose(stored[name], array, 0, 2e-3)


def test_the_helpers_take_tensors():
    import torch

    from softmax_utils.calibration import reliability

    F = torch.tensor(np.array([*su.datasets.gpt2().scores.values()]), requires_grad=True)
    P = F.softmax(dim=1)
    assert su.cross_entropy(F, P) > 0 and reliability(P, F.argmax(dim=1)).accuracy.min() == 1
    assert np.array_equal(su.softmax(F.bfloat16()), su.softmax(F.bfloat16().float()))
    assert su.softmax(F[:, :3], where=torch.tensor([1, 0, 0])).tolist() == [[1, 0, 0]] * 4
