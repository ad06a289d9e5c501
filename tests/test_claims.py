"""What the lessons' prose says of their numbers, checked where it cannot stop a learner.

`run.to(text)` runs a lesson up to and including the next cell that holds the text.
"""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose

import softmax_utils as su
from softmax_utils import explorers
from softmax_utils.sampling import filtered

FOLDER = Path(__file__).parents[1] / "notebooks"


class Run:
    """A lesson's variables, as attributes."""

    def __init__(self, number, *changes):
        (path,) = FOLDER.glob(f"{number:02}*.ipynb")
        self.cells = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"]
        for old, new in changes:
            assert any(old in cell for cell in self.cells), old
            self.cells = [cell.replace(old, new) for cell in self.cells]

    def to(self, text):
        while True:
            cell = self.cells.pop(0)
            exec(cell, vars(self))
            if text in cell:
                return self
            # nbval ignores the later digits of such a figure, so only a claim here guards it.
            assert "≈" not in cell or text == "progress(", f"no claim follows:\n{cell}"


@pytest.fixture(autouse=True)
def numpys_settings_restored():
    with np.errstate(), np.printoptions():
        yield


def said(explorer, **settings):
    """The numbers in a frame's description."""
    text = explorer.draw(**explorer.defaults | settings).description.replace("−", "-")
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?|NaN", text)]


def test_lesson_01():
    run = Run(1).to("softmax_steps")
    assert run.f[3] == 2 * run.f[0] and 7 < run.softmax(run.f)[3] / run.softmax(run.f)[0] < 8
    run.to("linear_classifier")
    assert_allclose((run.X @ run.W)[[0, 3]], [[2, -1, -1], [0, 0, 0]])


def test_lesson_02():
    run = Run(2).to("def bfloat16")
    assert run.bfloat16(100.2) == run.bfloat16(100) == 100
    assert 88 < np.log(run.bfloat16(3.38e38)) < 89
    offsets, gaps = explorers.offset_and_dtype(), explorers.drifting_rows()
    assert said(offsets, offset=85)[:3] == [0.09, 0.24, 0.67]
    assert np.isnan(said(offsets, offset=86)[2]) and said(offsets, offset=-105)[:3] == [0, 0.2, 0.8]
    assert said(gaps, gap=90)[1] == 0.2689 and said(gaps, gap=102)[1] == 0.2
    assert np.isnan(said(gaps, gap=20, dtype="float16")[1])
    run.to("log_softmax_errors")
    assert run.errors["log1p"][run.leads < 700].max() < 1e-15


def test_lesson_03():
    run = Run(3).to("bag, belief")
    assert run.bag @ [1, 2, 3, 3] == run.bag @ -np.log2(run.bag) == 1.75
    assert run.bag @ [3, 3, 2, 1] == run.bag @ -np.log2(run.belief) > 2
    run.to("plots.penalty")
    assert ((run.X @ run.W).argmax(axis=1) == run.y).all() and (np.diff(run.losses) < 0).all()
    run.to("first_loss")
    assert abs(run.first_loss - np.log(run.K)) < 0.01


def test_lesson_04():
    run = Run(4).to("column sums")
    assert_allclose(run.jacobian[:, 0], (su.softmax(run.f + [1e-6, 0, 0]) - run.p) / 1e-6, 1e-5)
    run.to("weight_gradient")
    assert run.dW[1, 0] == run.dW.min()
    run.to("difference_errors")
    central = run.errors["central"]
    assert central[np.isclose(run.steps, 1e-5)] < 1e-8 < min(central[0], central[-1])
    descent = explorers.gradient_descent()
    (_, slow, *_), (_, good, *_) = said(descent, step_size=0.02), said(descent, step_size=0.3)
    _, wild, rises, _ = said(descent, step_size=2)
    assert slow > 2 and good < 0.3 < wild < 6 and rises > 10
    run.to("learning_speed")
    assert [np.argmax(np.array(p) > 0.5) for p in run.p_true.values()] == [7, 108]


def test_lesson_05():
    losses = explorers.both_losses()
    assert said(losses, f2=-2.5)[3] == said(losses)[3] and said(losses, scale=2)[3] == 0
    assert 0 < said(losses, scale=2)[-1] < said(losses, f2=-2.5)[-1] < said(losses)[-1]
    regions = explorers.decision_regions()
    assert said(regions)[1] == 0 and min(said(regions, height=-4)) > 2  # and so misclassified


@pytest.mark.parametrize("dataset", ["sample", pytest.param("full", marks=pytest.mark.slow)])
def test_lesson_06(dataset):
    run = Run(6, ('DATASET = "sample"', f'DATASET = "{dataset}"')).to("by class")
    assert all(len(set(np.bincount(split.y))) == 1 for split in run.data[:3])
    assert len(run.data.train.y) == {"sample": 7000, "full": 54000}[dataset]
    run.to("first loss")
    assert np.isclose(run.history[0], np.log(10)) and run.accuracy > 0.8
    run.to("plots.step_sizes")
    small, good, large = (np.mean(losses[-50:]) for losses in run.runs.values())
    assert good < small < np.log(10) < large

    J = run.to("above 100").J
    assert J["plain SGD"]["units"] > 100 and J["plain SGD"]["pixels"] > 100
    assert run.to("def standardized").J["standardize"]["units"] < 0.7
    assert run.to("def log_counts").after < 0.9 * run.before
    assert run.to("def adam").after < run.before / 4
    run.to("falling step")
    assert J["Adam"]["pixels"] > J["class shares"]["pixels"]
    assert J["falling step"]["pixels"] < J["Adam"]["pixels"] / 5
    assert run.to("def rotated").after < run.before - 0.1
    assert_allclose(np.corrcoef(run.rotated(run.tables["copies"][0]).T), np.eye(5), atol=1e-8)
    run.to("def relative")
    assert J["relative steps"]["clean"] < 0.8 * J["principal axes"]["clean"]
    assert J["relative steps"]["copies"] < J["principal axes"]["copies"]
    run.to("theirs = su.train")
    for X, y in run.tables.values():
        ours = su.softmax(run.fit(X, y, **run.parts, **run.settings)[1])
        assert abs(ours - su.train(X, y, **run.settings).predict_proba(X)).max(1).mean() < 0.001

    assert run.to("learning_curves").seen > run.unseen > 0.8
    grid = run.to("plots.search").grid
    assert grid[0].max() < grid.max() and grid[:, -1].max() < grid.max()
    softmax, svm = run.to("plots.seeds").accuracies.values()
    assert min(np.mean(softmax), np.mean(svm)) > 0.81 and max(np.std(softmax), np.std(svm)) < 0.01
    assert abs(np.mean(softmax) - np.mean(svm)) < 0.02
    assert round(run.to("standard_error =").standard_error, 2) == 0.01 or dataset == "full"
    assert run.to("test accuracy").accuracy >= {"sample": 0.81, "full": 0.842}[dataset]
    assert run.names[run.to("hardest class").counts.diagonal().argmin()] == "Shirt"
    assert np.mean(run.to("runner_up").runner_up == run.data.test.y[run.wrong]) > 0.5
    assert said(explorers.time_lapse(run.data, epochs=10), step=1)[1] > 50


def test_lesson_07():
    run = Run(7).to("flat = ")
    assert run.flat.score(run.X, run.y) < 0.5
    run.to("backwards=True")
    assert_allclose([run.A, run.dH, run.dA], [[2, -1], [0.37, -1.46], [0.37, 0]], atol=0.005)
    tiny = {"W1": run.W1, "b1": 0, "W2": run.W2, "b2": 0}
    gradients = run.to("def network_loss").network_loss(tiny, run.x[None], [1])[1]
    assert_allclose(gradients["W1"], np.outer(run.x, run.dA))
    accuracy = run.to("validation accuracy").accuracy
    assert accuracy["Network"] == max(accuracy.values()) and min(accuracy.values()) > 0.81
    linear, network, svm = run.to("plots.reliability(tables)").tables.values()
    assert linear.error < network.error < svm.error
    assert network.share @ (network.confidence - network.accuracy) > 0
    assert run.to("share wrong").network.score(*run.data.train) > 0.98
    assert 0 < run.to("invented").noise[10] < run.noise[100] < 0.1
    run.to("def best_temperature")
    assert (
        max(table.error for table in run.after.values()) < 0.04 < run.before["Network"].error < 0.1
    )
    assert run.temperatures["SVM through softmax"] < 1 < run.temperatures["Network"]
    assert run.to("smoothed =").table.share @ (run.table.confidence - run.table.accuracy) < 0
    for batch in run.to("strangers").strangers.values():
        assert np.median(run.calibrated(batch).max(axis=1)) > 0.6
    explorer = explorers.abstention(run.to("explorers.abstention").P, run.data.validation.y)
    answered, right = said(explorer, **next(iter(explorer.cases.values())))
    assert 66 < answered < 82 and right >= 95


def test_lesson_08():
    run = Run(8).to("def online_attention")
    queries, keys, values = np.random.default_rng(0).normal(size=(3, 9, 4)) * [
        [[300]],
        [[1]],
        [[1]],
    ]
    for allowed in np.arange(9) >= 7, np.arange(9) < 2, np.arange(9) % 6 == 2, True:
        whole = su.softmax(run.attention_scores(queries, keys), where=allowed) @ values
        assert_allclose(run.online_attention(queries, keys, values, allowed, block=2), whole)

    run.to("W -= step_size")
    for other in 0.5, 200:
        W = np.zeros_like(run.W)
        for _ in range(301):
            J, dW = su.softmax_loss(W, run.X, run.y, reg=1e-5)
            W -= other * dW
        assert J > run.J + 0.3
    run.to("def top_k")
    for f in np.random.default_rng(0).integers(0, 3, (30, 6)):
        assert_allclose(run.top_k(f, 3), filtered(f, top_k=3))
        assert_allclose(run.top_p(f, 0.73), filtered(f, top_p=0.73))
    run.to("plots.frequencies")
    errors = [
        abs(shares - run.p) / np.sqrt(run.p * (1 - run.p) / run.draws)
        for shares in run.counted.values()
    ]
    assert errors[0].max() < 4 < errors[1].max()


def test_lesson_09():
    run = Run(9).to("def features_of")
    assert len(run.table) == 344 and len(run.columns) == 9 and len(run.test_rows) == 100
    assert run.penguins.score(run.features_of(run.test_rows), run.test_rows["species"]) > 0.96
    assert run.features_of(run.newcomers.assign(island="Elsewhere")).shape == (5, 9)
    assert su.cross_entropy(run.to("penguins.encode").F, run.y) < 0.1
    plain = run.to("def recall_of").recall["plain"]
    assert run.counts.sum() == 1737 and round(run.shares @ plain, 2) == pytest.approx(
        0.88, abs=0.011
    )
    assert plain[6] < 0.2 and plain[8:].max() < 0.5
    weighted = run.to("class_weight=").recall["weights"]
    assert (weighted[6:] > plain[6:]).all() and weighted[0] < plain[0]
    explorer = explorers.correcting_shares(run.scores, run.data.validation.y, run.shares, run.names)
    none, right, excessive = (said(explorer, strength=s)[:2] for s in (0, 1, 3))
    assert right[0] < none[0] and right[1] > 100 * weighted.mean() > none[1] > excessive[1]
    softmax, sigmoids = run.to("has_two").found.values()
    assert softmax.sum(axis=1).max() == 1
    assert 0.3 < (sigmoids == run.new_present).all(axis=1)[run.has_two].mean() < 0.5


def test_lesson_10():
    run = Run(10).to("losses.mean()")
    assert (run.labels.size, np.sum(run.labels != -100)) == (27, 18) and run.losses[1, 1] < 0.5
    assert_allclose(run.theirs, run.losses.sum() / 18)
    run.to("teacher = ")
    explorer = explorers.soft_targets(run.teacher_scores[0], run.data.class_names)
    assert 3.5 < said(explorer, temperature=32)[0] / said(explorer, temperature=64)[0] < 5
    with_factor, without = run.to("plots.students").accuracy.values()
    from_labels = run.student_accuracy(np.eye(10)[run.image_labels])
    assert (
        abs(with_factor[0] - from_labels) < 0.01 and 0.005 < max(with_factor) - from_labels < 0.03
    )
    assert (np.diff(without) < 0).all()
    assert 0.45 < np.mean(run.to("matched = ").matched) < 0.6


@pytest.mark.parametrize(
    "number, changes",
    [
        (1, [("[2, 2, 3, 4]", "[1, 2, 3, 4]")]),
        (1, [("[2, 2, 3, 4]", "[5, -1]"), ("[0.95, 0.05]", "[0.2, 0.8]")]),
        (2, [("[100.0, 400.0, 800.0]", "[1.0, 2.0]"), ("[40.0, 0.0]", "[3.0, 0.0]")]),
        (
            3,
            [
                ("[True] * 7", "[True] * 2"),
                ("3.0, 4.0])\nfor", "3.0])\nfor"),
                ("[[0, -1, 1], [1,", "[[3, -1, 1], [0,"),
            ],
        ),
        (4, [("[1.0, 2.0, 3.0]), 1e-6", "[9.0, 2.0, -3.0, 0]), 0.1"), ("[[0.3, -0.2", "[[30, 2")]),
        (5, [("[2, 1.5, -1]), 0", "[0, 3, 1, 7]), 2"), ("= 4, 5, 3", "= 6, 5, 2")]),
    ],
)
def test_a_learner_may_change_the_numbers(number, changes):
    assert not Run(number, *changes).to("progress(").cells
