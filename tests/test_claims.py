"""What the lessons' prose says of their numbers, checked where it cannot stop a learner.

`run.to(text)` runs a lesson up to and including the next cell that holds the text.
"""

import linecache
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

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
            file = f"<cell {hash(cell)}>"  # so that inspect can find its source, as in a kernel
            linecache.cache[file] = len(cell), None, cell.splitlines(keepends=True), file
            exec(compile(cell, file, "exec"), vars(self))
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
    assert run.to("lead += 1").lead == 17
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
    _, wild, rises, _ = said(descent, step_size=1.5)
    assert slow > 2 and good < 0.3 < wild < 6 and rises > 10
    run.to("learning_speed")
    assert [np.argmax(np.array(p) > 0.5) for p in run.p_true.values()] == [7, 108]


def test_lesson_04_measures_whole_scores_too():
    run = Run(4, ("np.array([1, 2, 3])", "np.array([1, 2, 3, 4])")).to("column sums")
    assert_allclose((su.softmax(run.nudged) - run.p) / run.nudge, run.jacobian[0], 1e-5)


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
    run.to("first J")
    assert np.isclose(run.history[0], np.log(10)) and run.accuracy(run.W, *run.validation) > 0.83
    small, good, large = map(np.array, run.to("plots.step_sizes").runs.values())
    assert good[-50:].mean() < small[-50:].mean() < np.log(10) and np.isfinite(large).all()
    assert large[-50:].mean() < large[:300].mean() / 10 and large[:300].mean() > 20
    assert run.accuracy(run.path[0], *run.validation) > 1 / 3
    means = np.array([run.training[0][run.data.train.y == k].mean(axis=0) for k in range(10)])
    for W, likeness in (run.path[0], 0.5), (run.path[-1], 0.1):  # they look like the garments
        assert np.mean([np.corrcoef(W[:, k], means[k])[0, 1] for k in range(10)]) > likeness
    curves = run.to("learning_curves").curves
    gap = curves["accuracy"][-1] - curves["validation_accuracy"][-1]
    assert len(curves["loss"]) == 10 and gap > 0 and (gap > 0.03) == (dataset == "sample")
    grid = run.to("plots.search").grid
    assert grid[0].max() < grid.max() and grid[:, -1].max() < grid.max()
    assert abs(grid[:, 0].max() - grid[:, 1].max()) < 0.015
    softmax, svm = run.to("plots.seeds").accuracies.values()
    assert min(np.mean(softmax), np.mean(svm)) > 0.82 and max(np.std(softmax), np.std(svm)) < 0.01
    assert abs(np.mean(softmax) - np.mean(svm)) < 0.02
    assert round(run.to("standard_error =").standard_error, 2) == 0.01 or dataset == "full"
    tested = run.to("test accuracy").accuracy(run.W, run.X_test, run.y_test)
    assert abs(tested - 0.842) < {"sample": 0.02, "full": 0.005}[dataset]
    assert run.names[run.to("hardest class").counts.diagonal().argmin()] == "Shirt"
    runner_up = run.to("wrong = ").P[run.wrong].argsort(axis=1)[:, -2]
    assert 0.6 < np.mean(runner_up == run.y_test[run.wrong]) < 0.73


def test_the_appendix():
    run = Run("appendix").to("above 100")
    J, held_out, errors = run.objective, run.held_out_loss, run.error_rate
    assert J["plain SGD"]["units"] > 100 and J["plain SGD"]["pixels"] > 100
    assert run.to("def standardized").objective["standardize"]["units"] < 0.7
    for cell in "def log_counts", "def adam", "def falling", "def rotated", "def relative":
        run.to(cell)
    for results in J, held_out:
        assert results["class shares"]["rare"] < 0.95 * results["standardize"]["rare"]
        assert results["Adam"]["clean"] < results["class shares"]["clean"] / 4
        assert results["Adam"]["clean"] < results["falling step"]["clean"]
        assert results["Adam"]["pixels"] > 2 * results["class shares"]["pixels"]
        assert results["principal axes"]["copies"] < 0.8 < 1 < results["falling step"]["copies"]
        for table in "clean", "copies":
            assert results["relative steps"][table] < results["principal axes"][table]
    assert J["relative steps"]["pixels"] < J["standardize"]["pixels"] / 2
    assert held_out["falling step"]["pixels"] > held_out["class shares"]["pixels"]
    _, standardized, _, *later = (row["pixels"] for row in errors.values())
    assert min(later) > standardized and [standardized, later[-1]] == pytest.approx(
        [0.18, 0.23], abs=0.01
    )
    weak, default, strong = run.to("by_reg").by_reg.values()
    assert strong < standardized < default < weak
    assert max(run.to("theirs = su.train").gaps.values()) < 0.001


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
    assert run.models["Network"].score(*run.data.train) > 0.98
    assert 0 < run.to("invented").noise[10] < run.noise[100] < 0.1
    run.to("fitted, before")
    assert (
        max(table.error for table in run.after.values()) < 0.04 < run.before["Network"].error < 0.1
    )
    assert run.fitted["SVM through softmax"] < 1 < run.fitted["Network"]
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

    run.to("fits = ")
    assert run.W is list(run.fits.values())[1]
    assert run.loss_on(run.training, run.W) + 0.4 < run.loss_on(run.test, run.W) < np.log(27) - 0.5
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
    run = Run(9).to("def fit(")
    by_fold = [run.right[run.fold == k].mean() for k in range(5)]
    assert len(run.table) == 344 and 0.85 < run.right.mean() < 0.92 and 0.03 < np.ptp(by_fold) < 0.1
    here = su.train(run.X.fillna(run.X.median()), run.y).predict(run.X.fillna(run.X.median()))
    assert run.to("subprocess.run").fresh.stdout.strip() == str(here[::100].tolist())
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
    softmax, sigmoids = run.to("has_two").results.values()
    assert abs(softmax[0] - sigmoids[0]) < 0.05 and 0.2 < softmax[1] < sigmoids[1] - 0.08 < 0.4


@pytest.fixture(scope="module")
def table_recipe():
    with np.printoptions():
        return Run(9).to("def encoded")


@pytest.mark.parametrize(
    "fault, cause",
    [
        (lambda t: t.rename(columns={"body_mass_g": "mass"}), "no column 'body_mass_g'"),
        (lambda t: t.drop(columns="sex"), "no column 'sex'"),
        (lambda t: t.assign(body_mass_g="?"), "'body_mass_g' holds '.'"),
        (lambda t: t.assign(bill_depth_mm="18,7"), "'bill_depth_mm' holds '18,7'"),
        (lambda t: t.assign(sex=t["sex"].str.upper()), "'sex' holds 'MALE'"),
        (lambda t: t.assign(island=1), "'island' holds 1"),
    ],
)
def test_lesson_09s_recipe_refuses_an_unlike_table(table_recipe, fault, cause):
    run = table_recipe
    with pytest.raises(ValueError, match=cause):
        run.encoded(fault(run.table), run.numbers, run.words)


def test_lesson_09s_recipe_takes_any_part_of_a_like_table(table_recipe):
    run = table_recipe
    for rows in run.table[3:4], run.table.iloc[::-7, ::-1], run.table.convert_dtypes():
        assert run.encoded(rows, run.numbers, run.words).equals(run.X.loc[rows.index])


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits, load_wine])
@pytest.mark.parametrize("size", [30, 70])
def test_lesson_07s_temperature_is_safe_on_a_small_split(load, size):
    names = {"np": np, "su": su}
    exec(next(cell for cell in Run(7).cells if "def best_temperature" in cell), names)
    (X, y), rng = load(return_X_y=True), np.random.default_rng(0)
    F, y = su.train(X[::2], y[::2]).scores(X[1::2]), y[1::2]
    for _ in range(10):
        validation, test = np.split(rng.permutation(len(y)), [size])
        T = names["best_temperature"](F[validation], y[validation])
        assert su.cross_entropy(F[test] / T, y[test]) < su.cross_entropy(F[test], y[test]) + 0.02


def test_lesson_10():
    run = Run(10).to("losses.mean()")
    assert (run.labels.size, np.sum(run.labels != -100)) == (27, 18) and run.losses[1, 1] < 0.5
    assert_allclose(run.theirs, run.losses.sum() / 18)
    for names in run.to("def padded_loss").few, ["a", "hippopotamus"]:
        alone = [run.padded_loss([name], "right") for name in names]
        whole = np.average(alone, weights=[len(name) + 1 for name in names])
        assert_allclose([run.padded_loss(names, side) for side in ("left", "right")], whole)
    labels = run.to("def chunked_loss").next_tokens[:9].copy()
    labels[:5] = -100
    assert_allclose(
        run.chunked_loss(run.H[:9], run.W, labels, 4),
        su.cross_entropy(run.H[5:9] @ run.W, labels[5:]),
        rtol=1e-6,
    )
    run.to("teacher = ")
    explorer = explorers.soft_targets(run.teacher_scores[0], run.data.class_names)
    assert 3.5 < said(explorer, temperature=32)[0] / said(explorer, temperature=64)[0] < 5
    with_factor, without = run.to("plots.students").accuracy.values()
    from_labels = run.student_accuracy(np.eye(10)[run.image_labels])
    assert (
        abs(with_factor[0] - from_labels) < 0.01 and 0.005 < max(with_factor) - from_labels < 0.03
    )
    assert (np.diff(without) < 0).all()
    assert run.teacher.score(run.images, run.image_labels) > 0.99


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
        (4, [("[1, 2, 3]), 1e-6", "[9, 2, -3, 0]), 0.1"), ("[[0.3, -0.2", "[[30, 2")]),
        (5, [("[2, 1.5, -1]), 0", "[0, 3, 1, 7]), 2"), ("= 4, 5, 3", "= 6, 5, 2")]),
    ],
)
def test_a_learner_may_change_the_numbers(number, changes):
    assert not Run(number, *changes).to("progress(").cells
