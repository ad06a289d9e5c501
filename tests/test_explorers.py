import gc
import weakref

import ipywidgets
import numpy as np
import pytest
from explorer_catalogue import NAMES, make, positions, trained, validation
from matplotlib.lines import Line2D
from matplotlib.text import Text
from scipy.optimize import minimize

import softmax_utils as su
from softmax_utils.plots.artists import Readout
from softmax_utils.saving import WIDGET_VIEW


@pytest.fixture(scope="module")
def explorers():
    return {name: make(name) for name in NAMES}


def drawn(explorer):
    """The texts that the last frame drew, panel by panel."""
    artists = [a for a in explorer.picture.moving if isinstance(a, Readout | Text)]
    texts = (a.text if isinstance(a, Readout) else a.get_text() for a in artists)
    return " ".join(texts).replace("\N{MINUS SIGN}", "-")


@pytest.mark.parametrize("name", NAMES)
def test_every_control_at_its_extremes_and_reset(explorers, name):
    explorer = explorers[name]
    explorer.reset_button.click()
    first = explorer.image.value
    for control in explorer.controls.values():
        frames = set()
        for value in positions(control)[0], positions(control)[-1], positions(control)[1]:
            control.value = value
            frames.add(bytes(explorer.image.value))
            assert "nan" not in drawn(explorer).split()
        assert len(frames) > 1
        explorer.reset_button.click()
        assert explorer.image.value == first
    for end in 0, -1:
        explorer.set(**{key: positions(c)[end] for key, c in explorer.controls.items()})
        assert (explorer.image.value == first) == (explorer.settings == explorer.defaults)


@pytest.mark.parametrize(
    "name, settings, expected",
    [
        ("scores_and_temperature", {}, "0.17 0.33 0.50 0.09 0.24 0.67 0.00 0.00 1.00"),
        ("scores_and_temperature", {"f0": -5}, "NaN NaN NaN 0.00 0.27 0.73"),
        ("scores_and_temperature", {"f0": 5, "f2": 5, "temperature": 0}, "0.42 0.50 0.00 0.50"),
        ("simplex", {"temperature": 100}, "0.34 0.33 0.33"),
        ("simplex", {"f0": -5, "f1": 5, "f2": -5}, "0.00 1.00 0.00"),
        ("offset_and_dtype", {"offset": 85}, "0.09 0.24 0.67 0.09 0.24 0.67"),
        ("offset_and_dtype", {"offset": 1000, "dtype": "float64"}, "NaN NaN NaN 0.09 0.24 0.67"),
        ("offset_and_dtype", {"offset": -1000, "dtype": "float16"}, "NaN NaN NaN 0.09 0.24 0.67"),
        ("drifting_rows", {"gap": 0}, "0 1 0 1 0.2689 0.7311 0.2689 0.7311"),
        ("drifting_rows", {"gap": 1000}, "1001 NaN NaN 0.2689 0.7311 0.2689 0.7311"),
        ("true_class_score", {"score": -8}, "probability 0.0002, target 1.00 loss 8.6933"),
        ("true_class_score", {"score": 8, "target": 0.5}, "loss 4.0007"),
        ("jacobian", {}, "0.082 -0.022 -0.060 -0.022 0.185"),
        ("jacobian", {"f0": -5, "f1": -5, "f2": 5}, "0.000 0.000 -1.00 0.00 1.00"),
        ("both_losses", {}, "0.00 0.50 0.00 hinge loss 0.500"),
        ("both_losses", {"scale": 0, "margin": 3}, "hinge loss 6.000"),
        ("both_losses", {"scale": 2}, "log-loss 0.315"),
        ("time_lapse", {"step": 0}, "validation accuracy 10.0%"),
        ("attention", {"length": 0}, "0.25 0.25 0.25 0.25"),
        ("attention", {"length": 8, "angle": 360}, "1.00 0.00 0.00 0.00"),
    ],
)
def test_numbers_drawn(explorers, name, settings, expected):
    explorers[name].set(**explorers[name].defaults | settings)
    assert expected in drawn(explorers[name])


def test_model_explorers_draw_the_models_numbers(explorers):
    (data, model), (scores, labels) = trained(), validation("scores")
    explorers["predictions"].set(image=1499)
    assert f"{model.predict_proba(data.test.X)[-1, data.test.y[-1]]:.3f}" in drawn(
        explorers["predictions"]
    )
    explorers["temperature_scaling"].set(temperature=0.5)
    assert f"loss {su.cross_entropy(2 * scores, labels):.3f}" in drawn(
        explorers["temperature_scaling"]
    )
    explorers["abstention"].set(threshold=0)
    assert (
        drawn(explorers["abstention"])
        == f"100.0% answered, {model.score(*data.validation):.1%} right"
    )


def test_three_ways_to_be_greedy(explorers):
    explorer, texts = explorers["sampling"], []
    for settings in [{"temperature": 0}, {"top_k": 1}, {"top_p": 0.05}, {}]:
        explorer.set(**explorer.defaults | settings)
        texts.append(drawn(explorer))
    assert texts[0] == texts[1] == texts[2] != texts[3]


def test_descent_arrives_only_with_a_moderate_step(explorers):
    explorer, excess = explorers["gradient_descent"], []
    for step_size in 0.01, 0.5, 3:
        explorer.set(step_size=step_size)
        curve = [a for a in explorer.picture.moving if isinstance(a, Line2D)][-1].get_ydata()
        excess.append(curve[-5:].mean() - explorer.fixed[1].min())
    assert abs(excess[1]) < 0.01 and min(excess[0], excess[2]) > 0.5


@pytest.mark.parametrize("reg, height", [(0.001, -4), (0.001, 4), (0.01, 0), (1, -4)])
def test_the_decision_regions_are_the_optima(explorers, reg, height):
    star, weights, _ = explorers["decision_regions"].compute(reg=reg, height=height)
    X, y = su.datasets.clouds()
    X, y = np.column_stack([np.vstack([X, star]), np.ones(91)]), np.append(y, 0)
    for W, loss in zip(weights, [su.softmax_loss, su.svm_loss], strict=True):
        polished = minimize(lambda w, loss=loss: loss(w.reshape(3, 3), X, y, reg)[0], W.ravel())
        assert loss(W, X, y, reg)[0] < polished.fun + 1e-4


def test_rerunning_a_cell_leaks_nothing():
    first = make("simplex")
    data, _ = first._repr_mimebundle_()
    assert data["image/png"].startswith(b"\x89PNG") and WIDGET_VIEW in data
    figure, widgets = weakref.ref(first.picture), len(ipywidgets.widgets.widget._instances)
    make("simplex")._repr_mimebundle_()
    gc.collect()
    assert figure() is None and len(ipywidgets.widgets.widget._instances) == widgets
